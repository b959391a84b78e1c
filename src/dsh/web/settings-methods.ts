import { hubOwner } from '../hub-owner.ts'
import { callFleet } from '../../fleet/service.ts'
import { type Machine, parseMachineName, parseMachineSettings } from '../../machines/machine.ts'
import { checkTarget } from '../../machines/typed.ts'
import { listAliases } from '../../ssh/aliases.ts'
import { execOnAll, machineTarget } from '../../exec/exec.ts'
import type { World } from '../../world/world.ts'
import type { Hub } from '../hub.ts'
import { forwardsOf } from '../tools/forwards.ts'
import { draftOf, parsePort, settingsOf, spread } from './draft.ts'
import { Feed } from './feed.ts'
import type { LiveState } from './live.ts'
import {
  BLANK_DRAFT,
  type CommandResult,
  type Draft,
  type SettingsApi,
  type Sighting,
} from './protocol.ts'
import type { Rows } from './rows.ts'
import type { Input, Methods } from './rpc.ts'
import { type Keyring, passwordSubjectOf, type Secrets } from './secrets.ts'
import { Trials } from './trials.ts'

const COMMAND_LIMITS = { timeoutMs: 30_000, maxBytes: 16 * 1024 }
/** What `farhand ssh-config on` brings into the user's config. */
const FLEET_ALIAS = /^(fleet-|farhand-(relay-|[0-9a-f]{12}$))/

interface Parts {
  hub: Hub
  live: LiveState
  rows: Rows
  keyringOf: (machineId: string) => Keyring
}

export function settingsMethods({ hub, live, rows, keyringOf }: Parts): Methods<SettingsApi> {
  const { machines, worlds } = hub
  const trials = new Trials(live.questions.ask)
  const forwards = forwardsOf(hub)

  function savedMachine(id: string): Machine {
    const machine = machines.get(id)
    if (machine.source === 'saved') return machine
    const owner = machine.source === 'fleet' ? 'Fleet' : "dsh's configuration"
    throw new Error(`${machine.name} comes from ${owner}: change it there.`)
  }

  /** The machine that a draft would become. Settings that the form lacks stay as they are. */
  function drafted(draft: Draft): Omit<Machine, 'id'> {
    const { name, ...changes } = settingsOf(draft)
    const { login, sshArgs, confinement, ...defaults } = parseMachineSettings(changes)
    const rest = draft.id ? savedMachine(draft.id) : defaults
    return { ...rest, name: parseMachineName(name), source: 'saved', login, sshArgs, confinement }
  }

  async function draftedSecrets(draft: Draft): Promise<Secrets> {
    const kept = draft.id && !draft.forgetSecrets ? await keyringOf(draft.id).read() : {}
    if (!draft.password) return kept
    return { ...kept, [await passwordSubjectOf(drafted(draft))]: draft.password }
  }

  async function save(draft: Draft): Promise<Machine> {
    const machine = drafted(draft)
    await checkTarget(machine)
    const { name, login, sshArgs, confinement } = machine
    const settings = { login, sshArgs, confinement }
    if (!draft.id) return machines.add(name, settings)
    const before = await machines.rename(draft.id, name)
    const after = await machines.update(draft.id, settings)
    // New settings apply at the next login. Jobs outlive the disconnection.
    if (JSON.stringify(before) !== JSON.stringify(after)) await worlds.get(after).link.disconnect()
    return after
  }

  return {
    aliases: async () => (await listAliases()).filter((alias) => !FLEET_ALIAS.test(alias)),
    watchSightings: new Feed(async () => ({ byId: await sightings(hub) })).watch,
    async draftOf(input) {
      const machine = savedMachine(input.text('id'))
      const secrets = await keyringOf(machine.id).read()
      return { ...draftOf(machine), hasSecrets: Object.keys(secrets).length > 0 }
    },
    spread: (input) => ({ ...spread(readDraft(input)), password: '' }),
    async test(input) {
      const draft = readDraft(input)
      const machine = drafted(draft)
      await checkTarget(machine)
      return trials.run(machine, await draftedSecrets(draft), input.signal)
    },
    async save(input) {
      const draft = readDraft(input)
      const secrets = trials.secretsOf(input.text('trialId')) ?? (await draftedSecrets(draft))
      const { id } = await save(draft)
      await keyringOf(id).write(secrets)
      // A new password may be all that a refused login lacked.
      worlds.peek(id)?.link.forgetFailure()
      return id
    },
    async remove(input) {
      const { id } = savedMachine(input.text('id'))
      const withWorkspaces = input.flag('withWorkspaces')
      await machines.remove(id)
      if (withWorkspaces) await rows.remove(id)
    },
    makeDefault: (input) => machines.setDefault(input.text('id')),
    run: (input) =>
      runCommand(worlds.get(machines.get(input.text('id'))), input.text('command'), input.signal),
    async openForward(input) {
      const localPort = input.text('localPort')
      await forwards.open({
        machineId: input.text('id'),
        remotePort: parsePort(input.text('remotePort')),
        ...(localPort && { localPort: parsePort(localPort) }),
      })
      await live.listForwards()
    },
    async closeForward(input) {
      await forwards.close(parsePort(input.text('localPort')))
      await live.listForwards()
    },
  }
}

async function sightings(hub: Hub): Promise<Record<string, Sighting>> {
  const overview = await callFleet(hubOwner(hub), 'overview', {})
  return Object.fromEntries(
    overview.machines.map(({ id, online, os, roundTripMs }) => [
      id,
      { online, system: os, roundTripMs: roundTripMs && Math.ceil(roundTripMs) },
    ]),
  )
}

function readDraft(input: Input): Draft {
  const fields = Object.entries(BLANK_DRAFT).map(([name, blank]) => [
    name,
    typeof blank === 'string' ? input.text(name) : input.flag(name),
  ])
  return Object.fromEntries(fields) as Draft
}

async function runCommand(
  world: World,
  command: string,
  signal: AbortSignal,
): Promise<CommandResult> {
  // The time limit is the command's, and should not run while a person types a password.
  await world.connect(signal)
  const [result] = await execOnAll([machineTarget(world)], command, { ...COMMAND_LIMITS, signal })
  if (!result || result.error !== undefined) throw new Error(result?.error)
  return {
    output: result.stdout + result.stderr,
    exitCode: result.exitCode ?? undefined,
    signal: result.signal,
    truncated: result.truncated,
  }
}
