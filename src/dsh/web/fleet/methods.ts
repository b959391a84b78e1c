import { readAudit } from '../../../fleet/audit.ts'
import { parseRelayLogin } from '../../../fleet/relay-plan.ts'
import { type Added, addRelay, removeRelay, repairRelay } from '../../../fleet/relay-setup.ts'
import type { Setup } from '../../../fleet/relay-setup.ts'
import { callFleet } from '../../../fleet/service.ts'
import { isIncluded, setIncluded } from '../../../fleet/ssh-include.ts'
import type { Owner } from '../../../owner/owner.ts'
import type { Hub } from '../../hub.ts'
import { Feed } from '../feed.ts'
import type { Input, Methods } from '../rpc.ts'
import type { FleetApi, FleetState, RelayResult } from './protocol.ts'

const AUDIT_ROWS = 100

type Actions = Methods<Omit<FleetApi, 'watchFleet'>>

export function fleetMethods(hub: Hub, owner: Owner): Methods<FleetApi> {
  const { home } = hub.machines
  const feed = new Feed<FleetState>(async () => ({
    ...(await callFleet(owner, 'overview', {})),
    audit: readAudit(home, AUDIT_ROWS),
    included: isIncluded(home),
  }))
  const announced = Object.entries(actions(hub, owner)).map(([name, action]) => [
    name,
    (input: Input) => Promise.resolve(action(input)).finally(feed.changed),
  ])
  return { ...(Object.fromEntries(announced) as Actions), watchFleet: feed.watch }
}

function actions({ machines: { home }, worlds }: Hub, owner: Owner): Actions {
  const setup = (): Setup => ({ owner, home, asker: worlds.asker })
  return {
    async addRelay(input) {
      const wishes = {
        ...parseRelayLogin(input.text('destination')),
        name: optional(input, 'name'),
        address: optional(input, 'address'),
        port: optional(input, 'port'),
        joinPort: optional(input, 'joinPort'),
      }
      return resultOf(await addRelay(setup(), wishes, input.flag('replace')))
    },
    repairRelay: async (input) => resultOf(await repairRelay(setup(), input.text('name'))),
    async removeRelay(input) {
      const forget = input.flag('forget')
      await removeRelay(setup(), input.text('name'), { forget, revoke: forget })
    },
    invite: (input) =>
      callFleet(owner, 'invite', {
        name: optional(input, 'name'),
        relay: optional(input, 'relay'),
        minutes: input.number('minutes'),
        preApproved: input.flag('preApproved'),
      }),
    approve: (input) =>
      callFleet(owner, 'approve', { code: input.text('code'), name: optional(input, 'name') }),
    async awaitJoin(input) {
      const id = input.text('inviteId')
      return (await callFleet(owner, 'watchInvite', { id, since: 'approved' })).online
    },
    deny: (input) => callFleet(owner, 'deny', { id: input.text('id') }),
    dismissInvite: (input) => callFleet(owner, 'dismiss', { id: input.text('id') }),
    revoke: (input) => callFleet(owner, 'revoke', { name: input.text('id') }),
    updateMachine: (input) => callFleet(owner, 'update', { name: input.text('id') }),
    includeInSsh: (input) => setIncluded(home, input.flag('included')),
  }
}

function optional(input: Input, name: string): string | undefined {
  return input.text(name).trim() || undefined
}

function resultOf({ relay, warnings }: Added): RelayResult {
  return { name: relay.name, warnings }
}
