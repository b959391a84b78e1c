import type { Readable, Writable } from 'node:stream'
import type { Line } from '../../link/dial.ts'
import type { Launch } from '../../link/dialect.ts'
import { MarkSplitter, newMark } from '../../link/frames.ts'
import { settlesWithin } from '../../link/waiting.ts'
import type { Channel } from '../../ssh/connection.ts'
import { pathRules } from '../policy.ts'
import type { Run } from './run.ts'
import type { Prepared } from './spec.ts'
import { startFailure } from './start-failure.ts'

const MAX_NEWS_BYTES = 4096

/** What a command on a channel of its own needs, with a record so that the lease covers it. */
export function launchOf({ facts }: Line, run: Run, command: Prepared): Launch {
  const record = facts.outputDir && pathRules(facts).join(facts.outputDir, '../control', run.name)
  return { ...command, mark: newMark(), record }
}

/**
 * Passes output on with back-pressure. Once the command's processes have gone, what little is left
 * is let through, since the news of its end may wait behind it.
 */
export function pipeFeeder(run: Run, source: Readable, sink: Writable): (bytes: Buffer) => void {
  const resume = (): void => void source.resume()
  sink.on('drain', resume).on('close', resume)
  void run.tree.gone.then(resume)
  return (bytes) => {
    const awaitsNews = run.tree.isGone && !run.settled
    if (sink.writable && !sink.write(bytes) && !awaitsNews) source.pause()
  }
}

export interface Supervised {
  run: Run
  launch: Launch
  channel: Channel
  /** The stream that carries the supervisor's news between the command's own bytes. */
  carrier: Readable
  onOutput(bytes: Buffer): void
  onStart(pid: number, supervisorPid: number): void
  onTerminal?(device: string): void
}

/** Follows a command on its own channel to its end. Such a command cannot outlive the channel. */
export async function supervise(options: Supervised): Promise<void> {
  const { run, launch, channel } = options
  const exit = Promise.withResolvers<number | undefined>()
  let news: string | undefined

  const readNews = (line: string): void => {
    const [kind = '', first = '', second] = line.trim().split(' ')
    if (kind === 'pid') options.onStart(Number(first), Number(second))
    else if (kind === 'tty') options.onTerminal?.(first)
    else if (kind === 'exit') exit.resolve(Number(first))
    else throw startFailure(kind, launch, run.machineName)
  }
  const splitter = new MarkSplitter(
    launch.mark,
    (bytes) => {
      // What comes before the start is the login's noise.
      if (news !== undefined) news = (news + bytes.toString()).slice(0, MAX_NEWS_BYTES)
      else if (run.hasStarted) options.onOutput(bytes)
    },
    () => {
      if (news !== undefined) readNews(news)
      news = news === undefined ? '' : undefined
    },
  )
  options.carrier.on('data', (chunk: Buffer) => {
    try {
      splitter.push(chunk)
    } catch (error) {
      run.fail(error)
      channel.close()
    }
  })

  const ended = Promise.all([
    channel.closed,
    new Promise((done) => options.carrier.once('close', done)),
  ])
  void ended.then(() => exit.resolve(undefined))
  const code = await exit.promise
  if (code !== undefined) await settlesWithin(ended, run.graceMs)
  splitter.flush()
  if (code !== undefined) run.finish(code, { treeGone: false })
  else if (run.tree.sent === 'SIGKILL') run.settle({ exitCode: null, signal: 'SIGKILL' })
  else run.vanish('its channel closed, and a terminal or piped command cannot outlive that')
}
