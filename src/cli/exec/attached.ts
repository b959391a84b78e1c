import { finished } from 'node:stream/promises'
import type { ExecTarget, RunningCommand } from '../../exec/target.ts'
import { settlesWithin } from '../../link/waiting.ts'
import { leftoversOf } from '../../world/processes/leftovers.ts'

/** Joins the output of a target's command to this process's own. */
export function attached(target: ExecTarget): ExecTarget {
  return {
    name: target.name,
    async start(command, spec) {
      const stdio = { ...spec.stdio, stdout: 'pipe', stderr: 'pipe' } as const
      const running = await target.start(command, { ...spec, stdio, durable: true })
      const outputs = [running.stdout!, running.stderr!] as const
      outputs[0].pipe(process.stdout, { end: false })
      outputs[1].pipe(process.stderr, { end: false })
      process.stdout.once('error', () => outputs[0].destroy())
      const drained = Promise.allSettled(outputs.map((output) => finished(output)))

      const isMeantToStay = leftoversOf([command], false) === 'detached'
      const finish = async (): RunningCommand['done'] => {
        const outcome = await running.done
        // A child left in the background can hold the output open. One that was meant to stay is waited for, as by ssh.
        if (!isMeantToStay && !(await settlesWithin(drained, spec.graceMs))) running.terminate()
        await drained
        return outcome
      }
      return {
        ...running,
        done: finish(),
        get stopped() {
          return running.stopped
        },
      }
    },
  }
}
