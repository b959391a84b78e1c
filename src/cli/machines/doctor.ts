import { splitAddress } from '../../machines/address.ts'
import { parseMachineSettings, type Machine } from '../../machines/machine.ts'
import type { Machines } from '../../machines/registry.ts'
import { SshError } from '../../ssh/errors.ts'
import { finding as newFinding } from '../../world/account/finding.ts'
import { examine, type Finding } from '../../world/doctor.ts'
import type { World } from '../../world/world.ts'
import { outdatedPlugin } from '../setup/installed.ts'
import { inSession } from '../session.ts'
import { defineCommand, UsageError } from '../command.ts'
import { parseAssignments } from './assignments.ts'

const MARKS = { ok: 'ok  ', warning: 'warn', error: 'FAIL' }
const TOPIC_WIDTH = 'round-trip'.length

export const doctor = defineCommand({
  usage: '[<machine>] [--set <key=value>] [-- <ssh options>]',
  help: `
Checks ssh, the login, the shell, the tools, the sandbox and the round trip, and says what to do
about each finding. The machine is a name, an ssh alias or user@host; without one, the default.
The status is 1 if a layer fails, and 0 if there are only warnings.

  --set <key=value>   Try a setting without saving it; see \`farhand set --help\``,
  options: { set: { type: 'string', multiple: true, default: [] } },
  operands: [0, 1],
  takesRest: true,
  run: ({ values, operands: [typed], rest, json, report }) =>
    inSession(async ({ machines, worlds, signal }) => {
      const name = typed === undefined ? machines.default?.name : withoutPath(typed)
      if (name === undefined) throw new UsageError('Name a machine, an ssh alias or user@host.')
      const saved = machines.find(name)
      const machine = await machineToExamine(machines, name, {
        // ssh keeps the first value that it sees.
        sshArgs: [...rest, ...(saved?.sshArgs ?? [])],
        ...parseAssignments(values.set, saved?.env),
      })
      signal.addEventListener('abort', () => void worlds.closeAll())
      const findings: Finding[] = []
      for await (const finding of checks(worlds.get(machine))) {
        signal.throwIfAborted()
        findings.push(finding)
        if (!json) report(finding, describe(finding))
      }
      const healthy = findings.every(({ level }) => level !== 'error')
      const verdict = healthy
        ? `\n${machine.name} is ready: farhand run ${machine.name}:<folder> "<task>"`
        : ''
      report({ machine: machine.name, ok: healthy, findings }, verdict)
      return healthy ? 0 : 1
    }),
})

async function* checks(world: World): AsyncGenerator<Finding> {
  const outdated = outdatedPlugin()
  if (outdated) yield newFinding('warning', 'tools.outdated-plugin', {}, outdated)
  yield* examine(world)
}

async function machineToExamine(
  machines: Machines,
  name: string,
  settings: Record<string, unknown>,
): Promise<Machine> {
  try {
    return await machines.resolve(name, settings)
  } catch (error) {
    if (!(error instanceof SshError)) throw error
    // ssh cannot even say who this is, which the first check will report.
    return { ...parseMachineSettings({ ...settings, login: name }), id: '', name, source: 'ad-hoc' }
  }
}

/** People paste the `host:/path` that failed. */
function withoutPath(typed: string): string {
  const address = splitAddress(typed)
  return address && /^[/~]/.test(address.path) && !typed.startsWith('ssh://')
    ? address.login
    : typed
}

function describe({ level, topic, text, fix }: Finding): string {
  const head = `${MARKS[level]}  ${topic.padEnd(TOPIC_WIDTH)}  `
  return head + text + (fix ? `\n${' '.repeat(head.length)}${fix}` : '')
}
