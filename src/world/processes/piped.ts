import { PassThrough, type Readable, type Writable } from 'node:stream'
import { finished } from 'node:stream/promises'
import type { Line } from '../../link/dial.ts'
import { OutputTail } from './output-tail.ts'
import type { Run } from './run.ts'
import type { OutputMode, Prepared, SpawnSpec } from './spec.ts'
import type { Attempt } from './start-failure.ts'
import { launchOf, pipeFeeder, supervise } from './stream.ts'

/** Where one output goes on the hub. */
export type Sink = OutputTail | PassThrough | 'inherit'

export interface Ends {
  stdin: PassThrough | undefined
  stdout: Sink
  stderr: Sink
}

/** The hub's ends of a command's streams, which exist before the command does. */
export function openEnds({ stdio }: SpawnSpec): Ends {
  // An error goes to `done` too, so one that nobody listens for must not end dsh.
  const pipe = (): PassThrough => new PassThrough().on('error', () => undefined)
  const sink = (mode: OutputMode): Sink =>
    mode === 'inherit' ? mode : mode === 'pipe' ? pipe() : new OutputTail(mode)
  return {
    stdin: stdio.stdin === 'pipe' ? pipe() : undefined,
    stdout: sink(stdio.stdout),
    stderr: sink(stdio.stderr),
  }
}

export function failEnds(ends: Ends, error: Error): void {
  for (const end of [ends.stdin, ends.stdout, ends.stderr]) {
    if (end instanceof PassThrough) end.destroy(error)
  }
}

export function closeEnds({ stdout, stderr }: Ends): void {
  for (const sink of [stdout, stderr]) if (sink instanceof PassThrough) sink.end()
}

/** Runs a command on a channel of its own: raw bytes, with back-pressure. */
export async function runPiped(
  line: Line,
  run: Run,
  command: Prepared,
  stdinMode: SpawnSpec['stdio']['stdin'],
  ends: Ends,
): Promise<Attempt> {
  const launch = launchOf(line, run, command)
  const start = line.dialect.stream(launch, stdinMode === 'ignore' ? 'ignore' : 'pipe')
  run.advance('sent')
  const channel = await line.connection.open(start)
  // A command is free to exit without reading its input.
  channel.stdin.on('error', () => undefined)
  const input = ends.stdin && feedInput(ends.stdin, channel.stdin)
  if (!input) channel.stdin.end(typeof stdinMode === 'object' ? stdinMode.data : '')

  channel.stdout.on('data', feeder(run, channel.stdout, ends.stdout, process.stdout))
  const outputEnded = Promise.all([finished(channel.stdout), finished(channel.stderr)])
  outputEnded.catch(() => channel.close())
  const attempt = await supervise({
    run,
    launch,
    channel,
    carrier: channel.stderr,
    onOutput: feeder(run, channel.stderr, ends.stderr, process.stderr),
    onNews: ({ kind }) => (kind === 'runs' ? input?.confirm() : undefined),
  })
  if (attempt === 'outdated') {
    ends.stdin = input?.takeBack()
    return attempt
  }
  void channel.closed.then(() => input?.destroy())
  // Only a known outcome makes the output whole. Until then its end could be a cut.
  void Promise.all([run.done, outputEnded]).then(
    () => closeEnds(ends),
    () => channel.close(),
  )
  // What a pipe's reader has yet to take is still in the channel.
  if (![ends.stdout, ends.stderr].some((sink) => sink instanceof PassThrough)) channel.close()
  return attempt
}

interface Input {
  /** The command runs, so what it was sent need not be kept. */
  confirm(): void
  /** All of the input once more, for another attempt. */
  takeBack(): PassThrough
  destroy(): void
}

/** Input goes out before the command is known to run, which saves a round trip. */
function feedInput(source: PassThrough, sink: Writable): Input {
  let sent: Buffer[] = []
  const keep = (chunk: Buffer): number => sent.push(chunk)
  source.on('data', keep).pipe(sink)
  const confirm = (): void => {
    source.off('data', keep)
    sent = []
  }
  return {
    confirm,
    takeBack(): PassThrough {
      const again = new PassThrough().on('error', (error) => source.destroy(error))
      again.on('close', () => source.destroy()).write(Buffer.concat(sent))
      confirm()
      return source.unpipe(sink).pipe(again)
    },
    destroy: () => void source.destroy(),
  }
}

function feeder(
  run: Run,
  source: Readable,
  sink: Sink,
  inherited: Writable,
): (bytes: Buffer) => void {
  if (sink instanceof OutputTail) return (bytes) => sink.add(bytes)
  if (sink === 'inherit') return (bytes) => void inherited.write(bytes)
  return pipeFeeder(run, source, sink)
}
