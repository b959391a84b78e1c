/** The entry `dsh-farhand`: every session whose workspace is an anchor acts on its machine. */
import type { Context } from '@deepseek-ai/cordis'
import { MachineError } from '../machines/machine.ts'
import { Machines } from '../machines/registry.ts'
import { isRecord } from '../machines/shape.ts'
import { terminalAsker } from '../ssh/askpass.ts'
import { Worlds } from '../world/worlds.ts'
import { Anchors } from './anchors.ts'
import { Callers } from './callers.ts'
import { Hub, HUB_SERVICE } from './hub.ts'
import { followLaterVersions } from './later/mount.ts'
import { addRemoteCommand } from './remote-command.ts'
import { routeFiles } from './routers/files.ts'
import { routeMentions } from './routers/mentions.ts'
import { routeProcesses } from './routers/processes.ts'
import { routeSessionMentions } from './routers/session-mentions.ts'
import { routeSkills } from './routers/skills.ts'
import { routeSpills } from './routers/spills.ts'
import { followToolCalls } from './session/tool-calls.ts'
import { followTurns } from './session/turns.ts'
import { failStartUp, printLine } from './start-up.ts'
import { mountTools } from './tools/mount.ts'
import { mountFleet } from './web/fleet/mount.ts'
import { mountWeb } from './web/mount.ts'

export const name = 'farhand'

export async function apply(ctx: Context, config: unknown): Promise<void> {
  const hub = new Hub(new Machines(), new Worlds(terminalAsker()), new Anchors())
  ctx.effect(() => () => hub.close(), 'farhand: close every machine')

  const callers = new Callers(ctx, hub)
  routeFiles(ctx, callers)
  routeProcesses(ctx, callers)
  routeSpills(ctx, callers)
  routeMentions(ctx, callers)
  routeSessionMentions(ctx, hub)
  followLaterVersions(ctx, callers)
  followTurns(ctx, callers, routeSkills(ctx, callers))
  followToolCalls(ctx, callers)
  addRemoteCommand(ctx, callers)

  await declareMachines(ctx, hub, config ?? {})
  mountWeb(ctx, hub)
  mountFleet(ctx, hub)
  mountTools(ctx, hub)
  ctx.provide(HUB_SERVICE, hub)
}

async function declareMachines(ctx: Context, hub: Hub, config: unknown): Promise<void> {
  const { machines = {}, ...others } = isRecord(config) ? config : { machines: config }
  if (!isRecord(machines) || Object.keys(others).length > 0) {
    const example = 'machines: { devbox: { login: me@10.0.0.5 } }'
    return failStartUp(
      ctx,
      hub,
      `The config of dsh-farhand takes only "machines", by name, as in ${example}.`,
    )
  }
  for (const [machineName, settings] of Object.entries(machines)) {
    try {
      await hub.machines.declare(machineName, settings)
    } catch (error) {
      const fault = `In the config of dsh-farhand, machine ${machineName}: ${(error as Error).message}`
      // A fault of ssh or of the saved machines must not stop a local run.
      if (error instanceof MachineError) await failStartUp(ctx, hub, fault)
      else printLine(fault)
    }
  }
}
