/**
 * The entry `dsh-farhand/guard`: work that is meant for a machine never goes on on the hub.
 *
 * It is a row and a bundle of its own, because dsh can switch the main plugin off while it runs, and
 * from 0.1.5 only warns of a row that does not load (packages/boot/app-boot/src/index.ts at 032cd273).
 */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { placeOf } from './anchor-path.ts'
import { Anchors } from './anchors.ts'
import { dshVersion, UPDATE_ADVICE } from './dsh-version.ts'
import { HUB_SERVICE } from './hub.ts'
import { rootOf } from './later/root-context.ts'
import { hideHub } from './session/hide-hub.ts'
import { refuseTurns } from './session/refusal.ts'
import { hasRow, servesWeb } from './start-up.ts'

export const name = 'farhand-guard'

const NOT_RUNNING =
  'dsh-farhand is switched off or did not load, so nothing was run. ' +
  "Switch it on in dsh's configuration, or run `farhand setup`."

const guarded = new WeakSet<object>()

/** The listeners are the root's, so that they outlast this row too. */
export function apply(ctx: Context): void {
  const root = rootOf(ctx)
  if (guarded.has(root.fiber)) return
  guarded.add(root.fiber)
  refuseTurns(root, (agent) => reasonToRefuse(root, agent))
  // A refused turn still logs its context, which the model is shown once the plugin is back.
  root.on('system-prompt/assemble', async (_, { agent }, next) =>
    root.get(HUB_SERVICE) ? next() : hideHub(await next(), agent),
  )
}

function reasonToRefuse(root: Context, agent: Agent): string | undefined {
  const running = root.get(HUB_SERVICE) !== undefined
  const place = placeOf(agent.session.header.cwd)
  if (place && running) return undefined
  if (place) {
    const machine = new Anchors().list(place.machineId)[0]?.machineName ?? 'another machine'
    return `This workspace is on ${machine}, but ${NOT_RUNNING}`
  }
  if (!hasRow(root, 'dsh-farhand/world') || servesWeb(root)) return undefined
  if (!running) return `This dsh was started for another machine, but ${NOT_RUNNING}`
  return `dsh ${dshVersion()} opened this session in a local folder and not on its machine, so nothing was run. ${UPDATE_ADVICE}`
}
