// Machines that are not saved: a bare login, or one from dsh's configuration.
import { resolveSshConfig } from '../ssh/config.ts'
import { derivedMachineId } from './identity.ts'
import { parseGivenSettings, parseMachineSettings, settingsOf, type Machine } from './machine.ts'
import { configuredEnter } from './typed.ts'

/** Unless its settings say where to `enter`, it goes where its RemoteCommand leads. */
export async function unsavedMachine(
  name: string,
  settings: unknown,
  source: 'ad-hoc' | 'config',
): Promise<Machine> {
  const target = { ...parseMachineSettings(settings), name }
  const config = await resolveSshConfig(target)
  target.enter = parseGivenSettings(settings).enter ?? configuredEnter(config)
  return { ...target, id: derivedMachineId(target, config), source }
}

/**
 * The place that a session knows by `id`, if the machine of that name, or else the name as a login,
 * still reaches it. A session from before there was anything to enter stays at the login.
 */
export async function recalledMachine(
  id: string,
  name: string,
  namesake: Machine | undefined,
): Promise<Machine | undefined> {
  const own = namesake && settingsOf(namesake)
  for (const settings of [{ login: name }, { login: name, enter: [] }, { ...own, enter: [] }]) {
    // The name of a machine that was removed may be no login at all.
    const machine = await unsavedMachine(name, settings, 'ad-hoc').catch(() => undefined)
    if (machine?.id === id) return machine
  }
  return undefined
}
