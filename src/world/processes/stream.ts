import type { Readable, Writable } from 'node:stream'
import type { Line } from '../../link/dial.ts'
import type { Launch } from '../../link/dialect.ts'
import { MarkSplitter, newMark } from '../../link/frames.ts'
import { readNews, type News } from '../../link/protocol/commands.ts'
import { settlesWithin } from '../../link/waiting.ts'
import type { Channel } from '../../ssh/connection.ts'
import { leftoversOf } from './leftovers.ts'
import type { Run } from './run.ts'
import type { Prepared } from './spec.ts'
import { refusal, type Attempt } from './start-failure.ts'

const MAX_NEWS_BYTES = 4096

/** What a command on a channel of its own needs, with a record so that the lease covers it. */
export function launchOf({ facts }: Line, run: Run, command: Prepared): Launch {
  const record = facts.outputDir && facts.system.paths.join(facts.outputDir, '../control', run.name)
  return { ...command, mark: newMark(), record }
}

/**
 * Passes output on with back-pressure. Once the command's processes have gone, what little is left
 * is let through, since the news of its end may wait behind it.
 */
export function pipeFeeder(run: Run, source: Readable, sink: Writable): (bytes: Buffer) => void {
  const resume = (): void => void source.resume()
  sink.on('drain', resume).on('close', resume)
  void run.reached('exited').then(resume)
  return (bytes) => {
    const awaitsNews = run.phase === 'exited'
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
  onNews(news: News): void
}

/** Follows a command on its own channel to its end. Such a command cannot outlive the channel. */
export async function supervise(options: Supervised): Promise<Attempt> {
  const { run, launch, channel } = options
  const last = Promise.withResolvers<News | undefined>()
  let line: string | undefined
  let isRunning = false

  const hear = (news: News): void => {
    if (news.kind === 'pid') run.started(news.root, news.pid)
    if (news.kind === 'runs') isRunning = true
    if (news.kind === 'exit' || news.kind === 'refused') last.resolve(news)
    options.onNews(news)
  }
  const splitter = new MarkSplitter(
    launch.mark,
    (bytes) => {
      // What comes before the start is the login's noise.
      if (line !== undefined) line = (line + bytes.toString()).slice(0, MAX_NEWS_BYTES)
      else if (isRunning) options.onOutput(bytes)
    },
    () => {
      if (line !== undefined) hear(readNews(line))
      line = line === undefined ? '' : undefined
    },
  )
  options.carrier.on('data', (chunk: Buffer) => {
    try {
      splitter.push(chunk)
    } catch (error) {
      run.lose((error as Error).message)
      channel.close()
    }
  })

  const ended = Promise.all([
    channel.closed,
    new Promise((done) => options.carrier.once('close', done)),
  ])
  void ended.then(() => last.resolve(undefined))
  const news = await last.promise
  if (news?.kind === 'refused') {
    channel.close()
    if (news.why === 'outdated') return 'outdated'
    run.refuse(refusal(news.why, launch, run.machineName()))
  } else if (news?.kind === 'exit') {
    const stopped = run.signalled !== undefined
    const leftovers = leftoversOf(launch.argv, await settlesWithin(ended, run.graceMs))
    splitter.flush()
    run.finish({ code: news.code, stopped, leftovers })
  } else if (run.signalled === 'SIGKILL') {
    run.finish({ code: -9, stopped: true, leftovers: 'attached' })
  } else {
    run.lose('its channel closed, and a terminal or piped command cannot outlive that')
  }
  return 'over'
}
