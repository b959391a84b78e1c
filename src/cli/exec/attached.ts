import { finished } from 'node:stream/promises'
import { settlesWithin } from '../../link/waiting.ts'
import type { Command, ExecTarget } from '../../exec/exec.ts'

/** Joins a target's command to this process's own streams. */
export function attached(target: ExecTarget): ExecTarget {
  const stdin = process.stdin.isTTY ? 'ignore' : 'pipe'
  return {
    name: target.name,
    async start(command, spec) {
      const stdio = { stdin, stdout: 'pipe', stderr: 'pipe' } as const
      const running = await target.start(command, { ...spec, stdio })
      const outputs = [running.stdout!, running.stderr!] as const
      // The command may end without reading its input.
      if (running.stdin) process.stdin.pipe(running.stdin).on('error', () => {})
      outputs[0].pipe(process.stdout, { end: false })
      outputs[1].pipe(process.stderr, { end: false })
      process.stdout.once('error', () => outputs[0].destroy())
      const drained = Promise.allSettled(outputs.map((output) => finished(output)))

      const finish = async (): Command['done'] => {
        const outcome = await running.done
        // A child left in the background holds the output open.
        if (!(await settlesWithin(drained, spec.graceMs))) running.terminate()
        await drained
        return outcome
      }
      return { ...running, done: finish().finally(() => process.stdin.destroy()) }
    },
  }
}
