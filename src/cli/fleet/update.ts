import { faultOf } from '../../coded-error.ts'
import { repairRelay } from '../../fleet/relay-setup.ts'
import { callFleet } from '../../fleet/service.ts'
import { mapLimited } from '../../map-limited.ts'
import { defineCommand } from '../command.ts'
import { note } from '../output.ts'
import { visitOwner } from './with-owner.ts'

const MACHINES_AT_ONCE = 8

interface Outcome {
  name: string
  problem?: string
}

export const update = defineCommand({
  usage: '[<machine or relay>...]',
  help: `
Brings the relays and enrolled machines that an earlier release set up to this one. With names, it
renews just those, outdated or not. A machine's link drops for a moment: its commands run on, but
open terminals close. A relay is reached by the login that added it.`,
  operands: [0, Infinity],
  run: ({ operands, report }) =>
    visitOwner(async (owner, { machines, worlds }) => {
      const fleet = await callFleet(owner, 'overview', { probe: 'relays' })
      const outdated = [...fleet.relays, ...fleet.machines].filter((one) => one.outdated)
      const names = operands.length > 0 ? operands : outdated.map(({ name }) => name)
      const isRelay = (name: string): boolean =>
        fleet.relays.some((relay) => relay.name === name.toLowerCase())
      const outcomes: Outcome[] = []
      async function attempt(name: string, work: () => Promise<unknown>): Promise<void> {
        const problem = await work().then(
          () => undefined,
          (error: unknown) => faultOf(error).message,
        )
        outcomes.push({ name, ...(problem && { problem }) })
        note(problem ?? `${name} is up to date.`)
      }

      // Relays come last, since one that restarts takes its machines offline for a moment.
      const enrolled = names.filter((name) => !isRelay(name))
      await mapLimited(enrolled, MACHINES_AT_ONCE, (name) =>
        attempt(name, () => callFleet(owner, 'update', { name })),
      )
      const setup = { owner, home: machines.home, asker: worlds.asker }
      for (const name of names.filter(isRelay)) {
        await attempt(name, async () => {
          const { warnings } = await repairRelay(setup, name)
          for (const { message } of warnings) note(`Warning: ${message}`)
        })
      }
      const done = outcomes.filter(({ problem }) => problem === undefined).length
      const summary = `Updated ${done} of ${names.length}.`
      report(outcomes, names.length > 0 ? summary : 'Every relay and machine is up to date.')
      return done === names.length ? 0 : 1
    }),
})
