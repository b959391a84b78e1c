// A running `dsh web`, driven through its own HTTP API.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { waitFor, type Outcome, type Running } from './basics.ts'
import type { Script, ScriptedModel } from './model.ts'

type Launch = () => Promise<{ running: Running }>

export class DshWeb {
  readonly url: string
  readonly port: number
  /** The current process: `pid`, `stdout()`, `stderr()`. Awaiting it waits for its exit. */
  running!: Running
  readonly #model: ScriptedModel
  readonly #launch: Launch
  #alive = false

  constructor(port: number, model: ScriptedModel, launch: Launch) {
    this.port = port
    this.url = `http://127.0.0.1:${port}`
    this.#model = model
    this.#launch = launch
  }

  /** After `stop`, starts it again on the same home and port. */
  async start(): Promise<void> {
    const { running } = await this.#launch()
    this.running = running
    this.#alive = true
    void running.finally(() => (this.#alive = false))
    const serving = (): boolean => {
      assert(this.#alive, `dsh web ended\n${running.stdout()}${running.stderr()}`)
      return running.stdout().includes(this.url)
    }
    await waitFor('dsh web', serving, 120_000)
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<Outcome> {
    if (this.#alive) process.kill(this.running.pid, signal)
    return this.running
  }

  /** Calls one of dsh's methods, or with `channel` a plugin's. Returns the value; errors throw. */
  async rpc(method: string, payload: object = {}, channel = '/api'): Promise<any> {
    const response = await fetch(`${this.url}${channel}/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    })
    if (!response.ok) throw new Error(`${method}: ${response.status} ${await response.text()}`)
    const { result } = await response.json()
    if (!result.ok) throw new Error(`${method}: ${result.error.message}`, { cause: result.error })
    return result.value
  }

  /** Opens a session in a hub folder or an anchor, and returns its id. */
  async session(path: string, agentPreset?: string): Promise<string> {
    const { workspace } = await this.rpc('workspace.create', { path })
    const { workspaceId } = workspace
    return (await this.rpc('session.create', { workspaceId, agentPreset })).sessionId
  }

  /** Plays one turn of a session, and waits for its end. */
  async turn(sessionId: string, script: Script): Promise<void> {
    const text = `Task ${randomUUID()}`
    let isAsked = false
    const played = this.#model.on(text, (agent) => {
      isAsked = true
      return script(agent)
    })
    const content = [{ type: 'text', text }]
    await this.rpc('session.prompt', { sessionId, mode: 'queue', content })
    const ended = this.running.then(({ stderr }) => assert.fail(`dsh web ended\n${stderr}`))
    // A refused turn never reaches the model.
    const asked = waitFor('dsh to ask the model', () => isAsked, 60_000)
    await Promise.race([played, ended, asked.then(() => played)])
    await waitFor('the turn to end', async () => {
      const { items } = await this.rpc('session.list')
      return !items.some((item: any) => item.sessionId === sessionId && item.running)
    })
  }
}
