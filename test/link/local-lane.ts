// A lane on this machine, with no ssh in between.
import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import type { Dialect } from '../../src/link/dialect.ts'
import { newMark } from '../../src/link/frames.ts'
import { Lane } from '../../src/link/lane.ts'
import { goodbye, hello } from '../../src/link/protocol/lane.ts'

/** `argv` may be made from the dialect's own command. The lane is closed by `scope.after`. */
export async function localLane(scope, dialect: Dialect, argv, options = {}) {
  const mark = newMark()
  const { command, input } = dialect.lane(mark)
  const [program, ...args] = typeof argv === 'function' ? argv(command) : argv
  const child = spawn(program, args, { detached: true, cwd: '/', ...options })
  const { stdin, stdout, stderr } = child
  stdin.write(input)
  const closed = once(child, 'close').then(() => undefined)
  const lane = new Lane(
    { stdin, stdout, stderr, closed, close: () => stdin.end() },
    { machineName: () => 'here', dialect: () => dialect, mark, onNotice: () => undefined },
  )
  scope.after(async () => {
    await lane.call(goodbye()).finally(() => stdin.end())
    await closed
  })
  const session = randomBytes(5).toString('hex')
  const settings = { leaseSeconds: 600, platform: 'auto', endsOldLogin: false } as const
  const greeting = hello({ ...settings, session, previous: undefined })
  stdin.write(dialect.requests([{ ...greeting, id: 0 }], 0))
  lane.open((await lane.expect(greeting)).packs)
  return lane
}
