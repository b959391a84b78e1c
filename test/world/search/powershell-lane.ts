// A PowerShell lane on this machine, with no ssh in between.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { newMark } from '../../../src/link/frames.ts'
import { Lane } from '../../../src/link/lane.ts'
import { powerShellDialect as dialect } from '../../../src/link/powershell/dialect.ts'
import { PWSH } from '../../support/powershell.ts'

const lanes = []

export function powerShellLane({ env, launcher }) {
  const mark = newMark()
  const { command, input } = dialect.lane(mark)
  const child = spawn(launcher[0], [...launcher.slice(1), PWSH, '-c', command], { env, cwd: '/' })
  const { stdin, stdout, stderr } = child
  stdin.write(input)
  const closed = once(child, 'close').then(() => undefined)
  const channel = { stdin, stdout, stderr, closed, close: () => stdin.end() }
  const lane = new Lane(channel, { machineName: 'here', dialect, mark, onNotice: () => undefined })
  lanes.push(() => lane.request('goodbye').finally(channel.close))
  return lane
}

export const closeLanes = () => Promise.all(lanes.splice(0).map((close) => close()))
