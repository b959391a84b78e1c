import type { Exit } from './run.ts'

const DETACHES = /\b(nohup|setsid|disown)\b/

/**
 * Over ssh, what has let go of a finished command's output runs on. So does what `nohup` started,
 * and only the command's words show that: Node and torchrun undo its effect on themselves.
 */
export function leftoversOf(argv: readonly string[], isOutputClosed: boolean): Exit['leftovers'] {
  return isOutputClosed || argv.some((word) => DETACHES.test(word)) ? 'detached' : 'attached'
}
