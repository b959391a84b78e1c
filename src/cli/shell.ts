import { pathOn } from '../link/facts.ts'
import { unlessAborted } from '../link/waiting.ts'
import { splitAddress } from '../machines/address.ts'
import type { Terminal } from '../world/processes/terminal.ts'
import { defineCommand, UsageError, type Command } from './command.ts'
import { exitStatusOf, inSession, worldsOf } from './session.ts'

const GRACE_MS = 1000

export const shell: Command = defineCommand({
  usage: '<machine>[:<folder>]',
  help: `
Opens your own terminal on a machine, in its home folder unless you name another.

  farhand shell gpu
  farhand shell fleet-laptop:~/app`,
  operands: [1, 1],
  async run({ operands: [place = ''] }) {
    if (!process.stdin.isTTY || !process.stdout.isTTY) {
      throw new UsageError('This needs a terminal. From a script, use farhand exec.')
    }
    const { login, path } = splitAddress(place) ?? { login: place, path: '~' }
    return inSession(async (session) => {
      const [world, ...others] = await worldsOf([login], session)
      if (!world || others.length > 0) throw new UsageError('Name one machine.')
      const facts = await world.connect(session.signal)
      // A login shell reads the start-up files itself, so it starts from what sshd gives.
      const terminal = await world.bare.spawnTerminal({
        argv: [facts.shell, '-l'],
        cwd: pathOn(facts, path),
        env: { TERM: process.env['TERM'] ?? 'xterm' },
        rows: process.stdout.rows || 24,
        cols: process.stdout.columns || 80,
        graceMs: GRACE_MS,
        hangsUp: true,
        signal: session.signal,
      })
      return converse(terminal, session.signal)
    })
  },
})

async function converse(terminal: Terminal, signal: AbortSignal): Promise<number> {
  const { stdin, stdout } = process
  // `done` reports a terminal that has gone.
  const ignore = (): void => {}
  const resize = (): void => void terminal.resize(stdout.columns, stdout.rows).catch(ignore)
  stdin.setRawMode(true).on('data', (keys: Buffer) => void terminal.write(keys).catch(ignore))
  stdout.on('resize', resize)
  terminal.output.pipe(stdout, { end: false })
  try {
    return exitStatusOf(await unlessAborted(terminal.done, signal)) ?? 1
  } finally {
    stdout.off('resize', resize)
    stdin.setRawMode(false).destroy()
  }
}
