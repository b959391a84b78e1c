import type { Context } from '@deepseek-ai/cordis'
import type { Asker } from '../../ssh/askpass.ts'
import type { Hub } from '../hub.ts'
import { LiveState } from './live.ts'
import { askerWith, type Person } from './questions.ts'
import { Rows } from './rows.ts'
import { serveMethods } from './rpc.ts'
import { type Credentials, type Keyring, savedKeyring } from './secrets.ts'
import { sessionMethods } from './session-methods.ts'
import { settingsMethods } from './settings-methods.ts'

/** Saved secrets in every profile; under `dsh web`, also the browser's route and its prompts. */
export function mountWeb(ctx: Context, hub: Hub): void {
  const terminal = hub.worlds.asker
  hub.worlds.asker = askerFor(ctx, hub, async (question, signal) => {
    const text = await terminal?.(question, signal)
    return text === undefined ? undefined : { text, remember: question.wasSaved }
  })
  ctx.inject(['credentials'], (scope) => sweepSecrets(scope, hub))
  ctx.inject(['webServer', 'workspaceRegistry', 'credentials'], (web) => serveBrowser(web, hub))
}

/** Deletes the secrets of removed machines, also of those that went while no dsh was running. */
function sweepSecrets(ctx: Context, { machines }: Hub): void {
  const credentials = ctx.get('credentials') as Credentials
  const sweep = (): void => {
    machines
      .sweepRemoved((id) => savedKeyring(credentials, id).write({}))
      .catch((error: unknown) => ctx.logger.warn(error))
  }
  ctx.effect(() => {
    machines.on('change', sweep)
    sweep()
    return () => void machines.off('change', sweep)
  })
}

function serveBrowser(ctx: Context, hub: Hub): void {
  const { machines, worlds } = hub
  const rows = new Rows(hub, ctx.workspaceRegistry)
  const live = new LiveState(hub, rows)
  const keyringOf = (id: string): Keyring => savedKeyring(ctx.get('credentials') as Credentials, id)
  serveMethods(ctx, 'session', sessionMethods(hub, live, rows))
  serveMethods(ctx, 'settings', settingsMethods({ hub, live, rows, keyringOf }))
  let knownIds: string[] = []
  // By event, since `farhand` changes machines too and cannot reach dsh's sidebar or links.
  const followMachines = async (): Promise<void> => {
    const goneIds = knownIds.filter((id) => !machines.byId(id))
    knownIds = machines.list().flatMap(({ id, source }) => (source === 'saved' ? [id] : []))
    await Promise.all([...goneIds.map((id) => worlds.close(id)), rows.retitle()])
  }
  const machinesChanged = (): void => {
    live.changed()
    followMachines().catch((error: unknown) => ctx.logger.warn(error))
  }

  recallLogins(hub).catch((error: unknown) => ctx.logger.warn(error))
  ctx.effect(() => {
    const withoutBrowser = worlds.asker
    worlds.asker = askerFor(ctx, hub, live.questions.ask)
    worlds.on('state', live.linkChanged)
    machines.on('change', machinesChanged)
    const stopWatching = machines.watch()
    machinesChanged()
    return () => {
      stopWatching()
      machines.off('change', machinesChanged)
      worlds.off('state', live.linkChanged)
      worlds.asker = withoutBrowser
      live.questions.declineAll()
    }
  })
}

/** dsh web shows the sessions of headless runs too, and those may name a login that is not saved. */
async function recallLogins({ anchors, machines }: Hub): Promise<void> {
  const names = new Map(
    anchors.list().map(({ machineId, machineName }) => [machineId, machineName]),
  )
  for (const [id, login] of names) await machines.recall(id, login)
}

function askerFor(ctx: Context, { machines, worlds }: Hub, person: Person): Asker {
  return askerWith((name) => {
    const credentials = ctx.get('credentials') as Credentials | undefined
    // A link that redials by itself still has the name from before a rename.
    const machine = machines.list().find(({ id }) => worlds.peek(id)?.machine.name === name)
    return credentials && machine && savedKeyring(credentials, machine.id)
  }, person)
}
