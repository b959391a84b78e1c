import { groupResults, statusOf, type ExecResult } from '../../exec/results.ts'
import type { ExecTarget } from '../../exec/target.ts'
import type { Session } from '../session.ts'

/** Results wait this long for others like them, and no longer for a slow or dead machine. */
const GATHER_MS = 3000

/** Prints results in groups as they come, with a progress bar for the rest. */
export function gatheringPrinter(
  targets: ExecTarget[],
  { status }: Session,
  print: (text: string) => unknown,
): { add: (result: ExecResult) => void; flush: () => void } {
  const waiting = new Set(targets.map(({ name }) => name))
  const gathered: ExecResult[] = []
  let timer: NodeJS.Timeout | undefined
  const showWaiting = (): void => {
    const done = targets.length - waiting.size
    if (waiting.size === 0) return
    status.show(
      done / targets.length,
      () => `${done}/${targets.length}, waiting for ${[...waiting].join(', ')}`,
    )
  }
  const flush = (): void => {
    clearTimeout(timer)
    timer = undefined
    status.clear()
    const order = targets.map(({ name }) => name)
    const results = gathered
      .splice(0)
      .sort((a, b) => order.indexOf(a.machine) - order.indexOf(b.machine))
    for (const { machines, result } of groupResults(results)) {
      const cut = result.truncated ? ', only the end of the output' : ''
      const parts = [
        `== ${machines.join(', ')} (${statusOf(result)}${cut})`,
        result.stdout,
        result.stderr,
      ]
      print(
        parts
          .map((part) => part.trimEnd())
          .filter(Boolean)
          .join('\n'),
      )
    }
    showWaiting()
  }
  showWaiting()
  return {
    flush,
    add(result) {
      waiting.delete(result.machine)
      gathered.push(result)
      timer ??= setTimeout(flush, GATHER_MS)
      showWaiting()
    },
  }
}
