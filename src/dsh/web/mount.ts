import type { Context } from '@deepseek-ai/cordis'
import type { Asker } from '../../ssh/askpass.ts'
import { resolveSshConfig } from '../../ssh/config.ts'
import type { Hub } from '../hub.ts'
import { ClickedFiles, DOWNLOAD } from './clicked-files.ts'
import { Departures } from './departures.ts'
import { formMethods } from './form-methods.ts'
import { forwardMethods } from './forward-methods.ts'
import { jobMethods } from './job-methods.ts'
import { LiveState } from './live.ts'
import { askerWith, type Person } from './questions.ts'
import { Rows } from './rows.ts'
import { serveGuarded, serveMethods } from './rpc.ts'
import { type Credentials, type Keyring, savedKeyring } from './secrets.ts'
import { sessionMethods } from './session-methods.ts'
import { settingsMethods } from './settings-methods.ts'

/** Saved secrets in every profile; under `dsh web`, also the browser's methods and its prompts. */
export function mountWeb(ctx: Context, hub: Hub): void {
  const departures = new Departures(hub.worlds)
  const terminal = hub.worlds.asker
  hub.worlds.asker = askerFor(ctx, hub.machines, async (question, signal) => {
    const text = await terminal?.(question, signal)
    return text === undefined ? undefined : { text, remember: question.wasSaved }
  })
  ctx.inject(['credentials'], (scope) => sweepSecrets(scope, hub, departures))
  ctx.inject(['webServer', 'workspaceRegistry', 'credentials'], (web) =>
    serveBrowser(web, hub, departures),
  )
}

/** Deletes the secrets of removed machines, also of those that went while no dsh was running. */
function sweepSecrets(ctx: Context, { machines }: Hub, departures: Departures): void {
  onEachChange(ctx, machines, () =>
    machines.sweepRemoved(async (id) => {
      // Ending its commands may take one last login.
      await departures.close(id)
      await keyringOf(ctx, machines, id).replace({})
    }),
  )
}

function serveBrowser(ctx: Context, hub: Hub, departures: Departures): void {
  const { machines, worlds } = hub
  const rows = new Rows(hub, ctx.workspaceRegistry)
  const live = new LiveState(hub, rows)
  const clicked = new ClickedFiles(hub)
  const person: Person = async (question, signal) =>
    departures.has(question.machineId) ? undefined : live.questions.ask(question, signal)

  serveGuarded(ctx, 'session', DOWNLOAD, clicked.send)
  serveMethods(ctx, 'session', { ...sessionMethods(hub, live, rows, clicked), ...jobMethods(hub) })
  serveMethods(ctx, 'settings', {
    ...settingsMethods(hub, rows, departures),
    ...forwardMethods(hub, live),
    ...formMethods(hub, person, (id) => keyringOf(ctx, machines, id)),
  })

  let savedIds: string[] = []
  // By event, since `farhand` changes machines too and cannot reach dsh's sidebar or links.
  onEachChange(ctx, machines, () => {
    const goneIds = savedIds.filter((id) => !machines.byId(id))
    savedIds = machines.list().flatMap(({ id, source }) => (source === 'saved' ? [id] : []))
    // A link that redials by itself would keep the name and settings that it began with.
    for (const machine of machines.list()) {
      if (worlds.peek(machine.id)) live.worldChanged(worlds.get(machine))
    }
    live.changed()
    return Promise.all([...goneIds.map((id) => departures.close(id)), rows.retitle()])
  })
  recallLogins(hub).catch((error: unknown) => ctx.logger.warn(error))
  ctx.effect(() => machines.watch())
  ctx.effect(() => {
    const withoutBrowser = worlds.asker
    worlds.asker = askerFor(ctx, machines, person)
    worlds.on('state', live.worldChanged)
    return () => {
      worlds.off('state', live.worldChanged)
      worlds.asker = withoutBrowser
      live.questions.declineAll()
    }
  })
}

/** Runs `work` now, and after each change of the machines. */
function onEachChange(ctx: Context, machines: Hub['machines'], work: () => Promise<unknown>): void {
  const run = async (): Promise<void> => {
    try {
      await work()
    } catch (error) {
      ctx.logger.warn(error)
    }
  }
  ctx.effect(() => {
    machines.on('change', run)
    void run()
    return () => void machines.off('change', run)
  })
}

/** dsh web shows the sessions of headless runs too, and those may name a login that is not saved. */
async function recallLogins({ anchors, machines }: Hub): Promise<void> {
  const names = new Map(
    anchors.list().map(({ machineId, machineName }) => [machineId, machineName]),
  )
  for (const [id, login] of names) await machines.recall(id, login)
}

function askerFor(ctx: Context, machines: Hub['machines'], person: Person): Asker {
  return askerWith(
    ({ machineId }) =>
      machineId && ctx.get('credentials') ? keyringOf(ctx, machines, machineId) : undefined,
    person,
    (error) => ctx.logger.warn(error),
  )
}

function keyringOf(ctx: Context, machines: Hub['machines'], machineId: string): Keyring {
  return savedKeyring(ctx.get('credentials') as Credentials, machineId, async () => {
    const machine = machines.byId(machineId)
    if (!machine || machines.hasMoved(machineId)) return undefined
    // A login that ssh rejects must still be open to editing.
    return (await resolveSshConfig(machine).catch(() => undefined))?.place(machine.login)
  })
}
