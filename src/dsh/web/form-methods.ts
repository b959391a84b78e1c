// What the machine form asks of the hub.
import { renameMachine } from '../../fleet/rename.ts'
import { type Machine, type MachineSettings, parseMachineSettings } from '../../machines/machine.ts'
import { checkTarget, nameFromLogin, withPlace } from '../../machines/typed.ts'
import { listAliases } from '../../ssh/aliases.ts'
import type { Hub } from '../hub.ts'
import { changesOf, draftOf, spread, withEdits } from './draft.ts'
import { ACCOUNT_BOXES, BLANK_DRAFT, differs, type Draft, type FormApi } from './protocol.ts'
import type { Person } from './questions.ts'
import type { Input, Methods } from './rpc.ts'
import { type Keyring, onlyPassphrases, passwordSubjectOf, type Secrets } from './secrets.ts'
import { Trials } from './trials.ts'

/** What `farhand ssh-config on` brings into the user's config. */
const FLEET_ALIAS = /^(fleet-|farhand-(relay-|[0-9a-f]{12}$))/

/** What saving a form would do. */
interface Plan {
  draft: Draft
  before: Machine | undefined
  changes: Partial<MachineSettings>
  after: Omit<Machine, 'id'>
}

export function formMethods(
  { machines, worlds }: Hub,
  person: Person,
  keyringOf: (machineId: string) => Keyring,
): Methods<FormApi> {
  const trials = new Trials(person)

  /** Refuses all that can be refused without connecting. */
  async function planOf(input: Input): Promise<Plan> {
    const [opened, typed] = [readDraft(input.group('opened')), readDraft(input.group('draft'))]
    const before = opened.id ? machines.getSaved(opened.id) : undefined
    const saved = before && draftOf(before)
    const draft = spread(saved ? withEdits(saved, opened, typed) : typed)
    const changes = saved ? changesOf(draft, saved) : await withPlace(changesOf(draft))
    const after = {
      ...(before ?? { ...parseMachineSettings(changes), source: 'saved' as const }),
      ...changes,
      name: machines.checkName(draft.name.trim() || nameFromLogin(draft.host), before?.id),
    }
    if (changes.login !== undefined) await checkTarget(after)
    return { draft, before, changes, after }
  }

  async function secretsOf({ draft, before, after }: Plan, trialId: string): Promise<Secrets> {
    const tested = trials.secretsOf(trialId)
    if (tested) return tested
    const saved = before && !draft.forgetSecrets ? await keyringOf(before.id).read() : {}
    // The old address's passwords would never be used again.
    const hasMoved = before && differs(draft, draftOf(before), ACCOUNT_BOXES)
    const kept = hasMoved ? onlyPassphrases(saved) : saved
    return draft.password ? { ...kept, [await passwordSubjectOf(after)]: draft.password } : kept
  }

  async function save({ before, changes, after: { name } }: Plan): Promise<Machine> {
    if (!before) return machines.add(name, changes)
    await machines.update(before.id, changes)
    const machine = await renameMachine(machines, before.id, name)
    // These apply at the next login. Commands outlive the disconnection.
    if (changes.login ?? changes.enter) await worlds.get(machine).link.disconnect()
    return machine
  }

  return {
    aliases: async () => (await listAliases()).filter((alias) => !FLEET_ALIAS.test(alias)),
    async draftOf(input) {
      const machine = machines.getSaved(input.text('id'))
      const subjects = Object.keys(await keyringOf(machine.id).read())
      const hasSecrets = subjects.length > 0
      // A login that ssh rejects must still be open to editing.
      const subject = hasSecrets ? await passwordSubjectOf(machine).catch(() => '') : ''
      return {
        draft: draftOf(machine),
        isEnrolled: machine.source === 'fleet',
        hasSecrets,
        hasPassword: subjects.includes(subject),
      }
    },
    spread: (input) => ({ ...spread(readDraft(input)), password: '' }),
    async test(input) {
      const plan = await planOf(input)
      const secrets = await secretsOf(plan, input.text('trialId'))
      const trial = await trials.run(plan.after, secrets, input.signal)
      if (plan.before)
        await forgetRefused(keyringOf(plan.before.id), secrets, trials.secretsOf(trial.id))
      return trial
    },
    async save(input) {
      const plan = await planOf(input)
      const secrets = await secretsOf(plan, input.text('trialId'))
      const { id } = await save(plan)
      await keyringOf(id).replace(secrets)
      // A new password may be all that a refused login lacked.
      worlds.peek(id)?.link.forgetFailure()
      return id
    },
  }
}

/** A saved secret that a test saw refused goes at once, even if the form is then cancelled. */
async function forgetRefused(keyring: Keyring, tried: Secrets, left: Secrets = {}): Promise<void> {
  for (const [subject, secret] of Object.entries(await keyring.read())) {
    if (tried[subject] === secret && left[subject] !== secret) await keyring.put(subject, undefined)
  }
}

function readDraft(input: Input): Draft {
  const fields = Object.entries(BLANK_DRAFT).map(([name, blank]) => [
    name,
    typeof blank === 'string' ? input.text(name) : input.flag(name),
  ])
  return Object.fromEntries(fields) as Draft
}
