// What the Machines page asks of the hub, apart from its form.
import { execOnAll } from '../../exec/exec.ts'
import { machineTarget } from '../../exec/target.ts'
import { callFleet } from '../../fleet/service.ts'
import { HttpError } from '../../http-error.ts'
import { hubOwner } from '../hub-owner.ts'
import type { Hub } from '../hub.ts'
import type { Departures } from './departures.ts'
import { Feed } from './feed.ts'
import { COMMAND_SECONDS, type PageApi, type Sighting } from './protocol.ts'
import type { Rows } from './rows.ts'
import type { Methods } from './rpc.ts'

const COMMAND_LIMITS = { timeoutMs: COMMAND_SECONDS * 1000, maxBytes: 16 * 1024 }

export function settingsMethods(hub: Hub, rows: Rows, departures: Departures): Methods<PageApi> {
  const { machines, worlds } = hub
  const stops = new Map<string, AbortController>()

  return {
    watchSightings: new Feed(async () => ({ byId: await sightings(hub) })).watch,
    async remove(input) {
      const { id, source } = machines.getSaved(input.text('id'))
      if (source === 'fleet') throw new HttpError(400, 'An enrolled machine is revoked in Fleet.')
      const withWorkspaces = input.flag('withWorkspaces')
      await machines.remove(id)
      if (withWorkspaces) await rows.remove(id)
      return departures.close(id)
    },
    async answerAboutSandbox(input) {
      const confinement = input.flag('isSandbox') ? 'account' : 'required'
      await machines.update(input.text('id'), { confinement })
    },
    makeDefault: (input) => machines.setDefault(input.text('id')),
    async run(input) {
      const world = worlds.get(machines.get(input.text('id')))
      const [command, runId] = [input.text('command'), input.text('runId')]
      const stop = new AbortController()
      const signal = AbortSignal.any([input.signal, stop.signal])
      stops.set(runId, stop)
      try {
        // The time limit is the command's, and should not run while a person types a password.
        await world.connect(signal).catch((error: unknown) => {
          if (!signal.aborted) throw error
        })
        const targets = [machineTarget(world)]
        return (await execOnAll(targets, command, { ...COMMAND_LIMITS, signal }))[0]!
      } finally {
        stops.delete(runId)
      }
    },
    stopRun: (input) => stops.get(input.text('runId'))?.abort(),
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
