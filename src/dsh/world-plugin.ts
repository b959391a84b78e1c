/** The entry `dsh-farhand/world`: starts dsh in one remote directory. */
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-workspace'
import { parseAddress } from '../machines/address.ts'
import type { Machine } from '../machines/machine.ts'
import { isRecord } from '../machines/shape.ts'
import { dshHome } from '../machines/state.ts'
import { HUB_SERVICE, type Hub } from './hub.ts'
import { takeRunOptions } from './run/options.ts'
import { prepareRun } from './run/run.ts'
import { failStartUp, servesWeb } from './start-up.ts'
import { Rows } from './web/rows.ts'

export const name = 'farhand-world'
/** The login may need a saved password. */
export const inject = [HUB_SERVICE, 'credentials']

/** The shipped patch makes dsh's headless runner wait for this. */
const WORKSPACE_SERVICE = 'farhandWorkspace'

export async function apply(ctx: Context, config: unknown): Promise<void> {
  const hub = ctx.get(HUB_SERVICE) as Hub
  try {
    const { login, cwd, settings } = parseConfig(config ?? {})
    const machine = await hub.machines.resolve(login, settings)
    if (servesWeb(ctx)) return addToSidebar(ctx, hub, machine, cwd)
    // A relative one would move with the change of directory.
    if (process.env.DSH_HOME) process.env.DSH_HOME = dshHome()
    const options = takeRunOptions()
    const [{ anchor }] = await Promise.all([
      hub.openWorkspace(machine, cwd),
      options && prepareRun(ctx, hub, machine, options),
    ])
    // dsh's runners take the workspace from the process, once every row has loaded.
    process.chdir(anchor)
    ctx.provide(WORKSPACE_SERVICE, anchor)
  } catch (error) {
    const isStopping = ctx.fiber.uid === null || ctx.get(HUB_SERVICE) !== hub
    // dsh then has a reason of its own to print, and a login made meanwhile would keep it alive.
    await (isStopping ? hub.worlds.closeAll() : failStartUp(ctx, hub, error))
  }
}

/** In the background: no machine may hold up `dsh web`. */
function addToSidebar(ctx: Context, hub: Hub, machine: Machine, cwd: string): void {
  ctx.inject(['workspaceRegistry'], ({ workspaceRegistry }) => {
    new Rows(hub, workspaceRegistry)
      .add(machine, cwd, new AbortController().signal)
      .catch((error: unknown) => failStartUp(ctx, hub, error))
  })
}

function parseConfig(config: unknown): { login: string; cwd: string; settings: unknown } {
  const usage =
    'The config of dsh-farhand/world needs "login" and "cwd" as text, as in { login: devbox, cwd: /srv/app }.'
  if (!isRecord(config)) throw new Error(usage)
  const { login, cwd, ...settings } = config
  if (login === undefined && cwd === undefined) {
    const address = process.env.FARHAND_WORKSPACE?.trim()
    if (!address)
      throw new Error('Say where the workspace is, as in FARHAND_WORKSPACE=devbox:/srv/app.')
    const { login: host, path } = parseAddress(address)
    return { login: host, cwd: path, settings }
  }
  // YAML reads a bare ~ as null.
  const directory = cwd === null ? '~' : cwd
  if (typeof login !== 'string' || typeof directory !== 'string') throw new Error(usage)
  return { login, cwd: directory, settings }
}
