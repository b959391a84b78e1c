import type { Link } from '../../link/link.ts'
import { signalTree, type Signal } from '../../link/protocol/commands.ts'
import { pause } from '../../link/waiting.ts'
import type { Run } from './run.ts'

const QUICKEST_CHECK_MS = 15
const SLOWEST_CHECK_IN_GRACE_MS = 250
const SLOWEST_CHECK_MS = 5000

/**
 * Follows a command with all its descendants until they have gone, and ends them when it is asked
 * to: TERM, then KILL once the grace is over. It keeps trying across drops.
 */
export async function followTree(run: Run, link: Link): Promise<void> {
  let known: string[] = []
  let killAt = Infinity
  let isSpared = false
  const isStopping = (): boolean => run.stopping.aborted && !isSpared

  for (let pauseMs = QUICKEST_CHECK_MS; !run.hasReached('gone');) {
    const { root } = run
    if (root === undefined || !(isStopping() || run.hasReached('ended'))) {
      await run.change
      continue
    }
    if (link.state !== 'connected') {
      // Only Stop is worth a login.
      await link.nextChange({ dial: isStopping(), or: run.change })
      continue
    }
    const signal = dueSignal(isStopping(), killAt)
    const isNew = signal !== '0' && `SIG${signal}` !== run.signalled
    // The command had its time limit in an outage. If it has finished since, that stands.
    const sparesExited = signal === 'TERM' && run.wasAnsweredEarly
    if (signal === 'TERM' || signal === 'KILL') run.signalled = `SIG${signal}`
    const request = signalTree({ job: run.name, signal, root, known, sparesExited })
    const found = await link.call(request).catch(() => undefined)
    if (found === 'spared') {
      isSpared = true
    } else if (found?.length === 0) {
      run.advance('exited')
      while (run.phase === 'exited') await run.change
      if (run.hasReached('ended')) run.advance('gone')
    } else if (found !== undefined) {
      known = found
      if (signal === 'TERM') killAt = performance.now() + run.graceMs
    }

    const untilKill = killAt - performance.now()
    const inGrace = killAt !== Infinity && signal !== 'KILL'
    const slowestMs = inGrace ? Math.min(SLOWEST_CHECK_IN_GRACE_MS, untilKill) : SLOWEST_CHECK_MS
    pauseMs = isNew && found ? QUICKEST_CHECK_MS : Math.max(1, Math.min(2 * pauseMs, slowestMs))
    // Stop may have been asked for during the call.
    if (!run.hasReached('gone') && (signal !== '0' || killAt !== Infinity || !isStopping())) {
      await pause(pauseMs, run.change, { ref: isStopping() })
    }
  }
}

function dueSignal(isStopping: boolean, killAt: number): Signal['signal'] {
  if (performance.now() >= killAt) return 'KILL'
  return isStopping && killAt === Infinity ? 'TERM' : '0'
}
