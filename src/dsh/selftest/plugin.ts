/**
 * The entry `dsh-farhand/selftest`: a model that makes the tool calls which `farhand` dictates.
 * It answers in place of dsh's adapters, so it needs no key, and no request leaves this computer.
 */
import { createInterface } from 'node:readline'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-loader'
import type { CallId, ContentBlock, GenerateOptions, StreamChunk } from '@deepseek-ai/dsh-llm'
import { HUB_SERVICE } from '../hub.ts'
import { setPermissionMode } from '../run/permission-mode.ts'
import { MARK, SELFTEST_SERVICE, type Call, type Report } from './protocol.ts'

export const name = 'farhand-selftest'

/** A message, or a block of one. A tool's result is a block on rc.8 and a message on later versions. */
interface Part {
  text?: string
  content?: readonly Part[]
  toolCallId?: string
}

export function apply(ctx: Context): void {
  const input = createInterface({ input: process.stdin })
  const calls = input[Symbol.asyncIterator]()
  // As Ctrl-C would, on Windows too: dsh shuts down in good order.
  input.once('close', () => process.emit('SIGTERM', 'SIGTERM'))
  let count = 0

  async function* answer(request: GenerateOptions): AsyncIterable<StreamChunk> {
    if (request.purpose) return yield* stream({ type: 'text', text: 'Self-test' })
    const parts = (request.messages as Part[]).flatMap((each) => [each, ...(each.content ?? [])])
    send({
      kind: 'asked',
      context: textOf({ text: request.system ?? '', content: request.messages as Part[] }),
      result: textOf(parts.find(({ toolCallId }) => toolCallId === `call-${count}`) ?? {}),
    })
    const line = await calls.next()
    if (line.done) return yield* stream({ type: 'text', text: 'Done.' })
    const { name: tool, args, mode } = JSON.parse(line.value) as Call
    const agent = request.sessionId && ctx.get('agents')?.get(request.sessionId)
    if (agent) setPermissionMode(ctx, agent, mode)
    const id = `call-${++count}` as CallId
    yield* stream({ type: 'tool-call', id, name: tool, arguments: JSON.stringify(args) })
  }

  ctx.on('llm/stream', answer, { prepend: true })
  ctx.provide(SELFTEST_SERVICE, true)
  const reportBoot = (): void =>
    send({ kind: 'booted', loaded: ctx.get(HUB_SERVICE) !== undefined })
  // A boot that fails is dsh's to report.
  ctx
    .get('loader')
    ?.await()
    .then(reportBoot, () => undefined)
}

function* stream(block: ContentBlock): Iterable<StreamChunk> {
  yield { type: 'block-start', index: 0, blockType: block.type }
  yield { type: 'block-end', index: 0, block }
  yield { type: 'finish', reason: { kind: block.type === 'tool-call' ? 'tool-calls' : 'stop' } }
}

function textOf({ text, content = [] }: Part): string {
  return [text, ...content.map(textOf)].filter(Boolean).join('\n')
}

function send(report: Report): void {
  process.stdout.write(`\n${MARK}${JSON.stringify(report)}\n`)
}
