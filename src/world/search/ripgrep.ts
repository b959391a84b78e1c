import { unlessAborted } from '../../link/waiting.ts'
import type { RemoteProcess, RunResult, SpawnSpec } from '../processes.ts'
import type { OutputReader } from '../processes/spec.ts'
import type { World } from '../world.ts'
import type { SearchOptions } from './answer.ts'
import { Searcher } from './searcher.ts'

const NOTHING = Buffer.alloc(0)
const searchers = new WeakMap<World, Searcher>()

/**
 * What dsh's grep and glob spawn: the machine's ripgrep, or the same answers from its stock tools.
 * `ripgrepArgs` is their argv without the program.
 */
export function spawnSearch(
  world: World,
  ripgrepArgs: readonly string[],
  spec: Pick<SpawnSpec, 'cwd' | 'stdio' | 'signal'>,
): RemoteProcess {
  const { stdout, stderr } = spec.stdio
  if (typeof stdout === 'string' || typeof stderr === 'string')
    throw new Error('A search collects its output; it cannot stream it.')
  const stop = new AbortController()
  const signal = spec.signal ? AbortSignal.any([spec.signal, stop.signal]) : stop.signal
  let answer: RunResult = {
    exitCode: 2,
    signal: null,
    stdout: NOTHING,
    stderr: NOTHING,
    truncated: false,
  }

  // `done` never rejects: dsh would hide the reason behind "ripgrep launch failed".
  const done = search(world, ripgrepArgs, { cwd: spec.cwd, maxBytes: stdout.maxBytes, signal })
    .catch((error: Error): RunResult =>
      signal.aborted
        ? { ...answer, exitCode: null, signal: 'SIGTERM' }
        : { ...answer, stderr: Buffer.from(`rg: ${error.message}\n`) },
    )
    .then((result) => {
      answer = result
      return { exitCode: result.exitCode, signal: result.signal }
    })

  return {
    pid: -1,
    stdin: undefined,
    stdout: undefined,
    stderr: undefined,
    collected: {
      stdout: reader(
        () => answer.stdout,
        () => answer.truncated,
      ),
      stderr: reader(
        () => answer.stderr.subarray(-stderr.maxBytes),
        () => answer.stderr.length > stderr.maxBytes,
      ),
    },
    done,
    terminate: () => stop.abort(),
    waitForExit: (giveUp) =>
      unlessAborted(done, giveUp).then(
        () => true,
        () => false,
      ),
  }
}

async function search(
  world: World,
  args: readonly string[],
  options: SearchOptions,
): Promise<RunResult> {
  const facts = await world.connect(options.signal)
  const { rg } = (await unlessAborted(world.account(), options.signal)).programs
  const searcher = searchers.get(world) ?? new Searcher(world.processes, facts.system)
  searchers.set(world, searcher)
  return searcher.search(rg, args, options)
}

function reader(bytes: () => Buffer, lossy: () => boolean): OutputReader {
  return {
    bytes,
    readFrom: (offset) => ({
      text: bytes().toString('utf8', offset),
      nextOffset: bytes().length,
      lossy: lossy(),
    }),
  }
}
