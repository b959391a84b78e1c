import { LinkError } from '../../link/errors.ts'
import type { Link } from '../../link/link.ts'
import { pause } from '../../link/waiting.ts'
import { STOPPED_UNSENT, type Run } from './run.ts'
import { neverArrived } from './start-failure.ts'

/** A stalled link is found dead only much later, and Stop must not wait for that. */
const SILENCE_MS = 3000
const CHECK_MS = 1000

/** Once a command is to be stopped, answers its caller in good time whatever the link does. */
export async function answerStop(run: Run, link: Link, isClosing: () => boolean): Promise<void> {
  while (!run.stopping.aborted && !run.hasReached('ended')) await run.change
  while (!run.hasReached('ended')) {
    const isDown = link.state === 'reconnecting'
    if (run.phase === 'preparing') {
      return isDown ? run.refuse(neverArrived(run.machineName())) : run.finish(STOPPED_UNSENT)
    }
    if (!run.wasAnsweredEarly && (isDown || !(await link.answers(SILENCE_MS)))) {
      // A link that is closing will not be back, and its closing gives the answer.
      if (!run.hasReached('ended') && !isClosing())
        run.answerEarly(stopIsPending(run.machineName(), link))
    }
    await pause(CHECK_MS, run.change, { ref: false })
  }
}

function stopIsPending(machine: string, link: Link): LinkError {
  const message =
    `${machine} cannot be reached, so the command's outcome is unknown: it may have finished, ` +
    'or may still be running. If it is, it will be stopped when the link is back.'
  const options = { values: { machine }, sent: true, cause: link.error }
  return new LinkError(message, { code: 'command-stop-pending', ...options })
}
