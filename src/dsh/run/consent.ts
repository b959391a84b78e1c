/** Where nothing can confine a command, the person at the terminal decides, once. */
import { isDeepStrictEqual } from 'node:util'
import type { Machine } from '../../machines/machine.ts'
import type { Machines } from '../../machines/registry.ts'
import { nameFromLogin } from '../../machines/typed.ts'
import { printable } from '../../printable.ts'
import { askOnTerminal } from '../../ssh/askpass.ts'
import { shouldAskAboutSandbox, whyNoSandbox } from '../../world/sandbox/consent.ts'
import type { World } from '../../world/world.ts'
import type { Hub } from '../hub.ts'
import { printLine } from '../start-up.ts'

type Answer = Machine['confinement']

export async function settleSandbox(
  { machines, worlds }: Hub,
  machine: Machine,
  signal: AbortSignal,
): Promise<void> {
  const world = worlds.get(machine)
  if (!shouldAskAboutSandbox(machine, await world.account())) return
  const earlier = savedAs(machines, machine)?.confinement ?? 'auto'
  const confinement = earlier === 'auto' ? await ask(world, signal) : earlier
  if (confinement === undefined) return
  // Before it is saved, since a saved alias would be found in place of this run's machine.
  worlds.get(await machines.resolve(machine.name, { confinement }))
  if (earlier !== 'auto') return
  const unsaved = ({ message }: Error): string => `That holds for this run only. ${message}`
  printLine(await remember(machines, machine, confinement).catch(unsaved))
}

async function ask(world: World, signal: AbortSignal): Promise<Answer | undefined> {
  const [{ user }, account] = await Promise.all([world.connect(), world.account()])
  const prompt = printable(
    `Nothing on ${world.machine.name} can confine the agent's commands. ${whyNoSandbox(account)}\n` +
      `If the account is disposable, as in a rented container, it can be the sandbox: commands\n` +
      `may then change all that ${user} can. Otherwise they are refused.\n` +
      'Is this account the sandbox? (yes/no) ',
  )
  for (let text = prompt; ; text = 'Please type yes or no: ') {
    const answer = (await askOnTerminal(text, { signal }))?.trim()
    if (!answer) return undefined
    if (/^y(es)?$/i.test(answer)) return 'account'
    if (/^no?$/i.test(answer)) return 'required'
  }
}

/** A bare login is saved as a machine for this, and `user@host` gets a name of its own. */
async function remember(
  machines: Machines,
  machine: Machine,
  confinement: Answer,
): Promise<string> {
  if (machine.source === 'config') {
    return `To keep that answer, give ${machine.name} "confinement: ${confinement}" in dsh's configuration.`
  }
  const { login, enter } = machine
  const saved = savedAs(machines, machine)
  const { name } = saved
    ? await machines.update(saved.id, { confinement })
    : await machines.add(/[@:]/.test(login) ? nameFromLogin(login) : login, {
        login,
        enter,
        confinement,
      })
  return `Saved. To be asked again: farhand set ${name} confinement=auto`
}

/** The saved machine that is this one, or that is nothing but the same login. */
function savedAs(machines: Machines, machine: Machine): Machine | undefined {
  if (machine.source !== 'ad-hoc') return machines.byId(machine.id)
  const route = ({ login, sshArgs, enter }: Machine): unknown => [login, sshArgs, enter]
  return machines
    .list()
    .find((each) => each.source === 'saved' && isDeepStrictEqual(route(each), route(machine)))
}
