// A model server that follows scripts, so that real dsh makes exactly the tool calls a test wants.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { listenOnLoopback } from './basics.ts'

export interface ModelRequest {
  messages: { role: string; content: string | null; tool_call_id?: string }[]
  tools?: { function: { name: string; description: string; parameters: unknown } }[]
}

export type ToolCall = [name: string, args: object]

/** Plays the model for one turn. A string that it returns is the final answer. */
export type Script = (agent: Agent) => unknown

interface Exchange {
  request: ModelRequest
  response: ServerResponse
  arrivedAt: number
}

let callCount = 0

export class Agent {
  /** How long dsh took from the last calls to its next request. */
  stepMs = 0
  #exchange: Exchange
  #next = Promise.withResolvers<Exchange>()

  constructor(exchange: Exchange) {
    this.#exchange = exchange
  }

  /** dsh's latest request. */
  get request(): ModelRequest {
    return this.#exchange.request
  }

  /** All that the model has been told outside tool results: prompt, AGENTS.md, skills, policy. */
  get context(): string {
    const told = this.request.messages.filter(({ role }) => role === 'system' || role === 'user')
    return told.map(({ content }) => content).join('\n')
  }

  get toolNames(): string[] {
    return this.request.tools!.map((tool) => tool.function.name)
  }

  /** The tool's result, as the model sees it. */
  async call(name: string, args: object = {}): Promise<string> {
    return (await this.callTogether([[name, args]]))[0]!
  }

  bash(command: string, args: object = {}): Promise<string> {
    return this.call('bash', { command, description: 'Run a command', ...args })
  }

  async callTogether(calls: ToolCall[]): Promise<string[]> {
    const tool_calls = calls.map(([name, args], index) => ({
      index,
      id: `call-${++callCount}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }))
    this.#next = Promise.withResolvers()
    const sentAt = performance.now()
    reply(this.#exchange.response, { tool_calls }, 'tool_calls')
    this.#exchange = await this.#next.promise
    this.stepMs = this.#exchange.arrivedAt - sentAt
    const { messages } = this.request
    return tool_calls.map(
      ({ id }) => messages.findLast((m) => m.tool_call_id === id)?.content ?? '',
    )
  }

  receive(exchange: Exchange): void {
    this.#next.resolve(exchange)
  }

  answer(content: string): void {
    reply(this.#exchange.response, { content })
  }
}

export class ScriptedModel {
  url = ''
  /** Requests of agents, not of the title writer. */
  requestCount = 0
  readonly #waiting = new Map<string, (session: string, exchange: Exchange) => void>()
  readonly #agents = new Map<string, Agent>()
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch(() => response.destroy())
  })

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel()
    // A script may pause for long between steps; a socket closed meanwhile would cause a retry.
    model.#server.keepAliveTimeout = 0
    model.#server.on('connection', (socket) => socket.unref())
    model.url = `http://127.0.0.1:${await listenOnLoopback(model.#server.unref())}`
    return model
  }

  /** Plays `script` in the next session or subagent that is sent `prompt`. Settles as it does. */
  on(prompt: string, script: Script): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>()
    this.#waiting.set(prompt, async (session, exchange) => {
      const agent = new Agent(exchange)
      this.#agents.set(session, agent)
      let answer: unknown
      try {
        answer = await script(agent)
        resolve()
      } catch (error) {
        reject(error)
      }
      if (this.#agents.get(session) === agent) this.#agents.delete(session)
      agent.answer(typeof answer === 'string' ? answer : 'Done.')
    })
    // The caller may be waiting for dsh when the script fails.
    promise.catch(() => {})
    return promise
  }

  close(): void {
    this.#server.close().closeAllConnections()
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const arrivedAt = performance.now()
    const request = (await json(incoming)) as ModelRequest
    if (!request.tools) return reply(response, { content: 'A scripted session' })
    this.requestCount++
    const session = String(incoming.headers['x-deepseek-harness-session-id'])
    const exchange = { request, response, arrivedAt }
    const turn = request.messages.slice(request.messages.findLastIndex(isAssistant) + 1)
    for (const [prompt, start] of this.#waiting) {
      if (!turn.some(({ role, content }) => role === 'user' && content?.includes(prompt))) continue
      this.#waiting.delete(prompt)
      return start(session, exchange)
    }
    const agent = this.#agents.get(session)
    if (agent) agent.receive(exchange)
    else reply(response, { content: 'Nothing is scripted for this.' })
  }
}

function isAssistant({ role }: { role: string }): boolean {
  return role === 'assistant'
}

function reply(response: ServerResponse, delta: object, finish_reason = 'stop'): void {
  const events = [{ delta }, { delta: {}, finish_reason }].map((choice) =>
    JSON.stringify({ choices: [{ index: 0, ...choice }] }),
  )
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  response.end([...events, '[DONE]'].map((event) => `data: ${event}\n\n`).join(''))
}
