/** The hub's list of relays. relay-setup.ts does the work on the relay itself. */
import { once } from 'node:events'
import { connect } from 'node:tls'
import type { Fleet } from './fleet.ts'
import type { Relay } from './records.ts'
import { writeSshConfig } from './ssh-config.ts'

export type RelaySettings = Omit<Relay, 'lastSlot' | 'revoking'>

const JOIN_PORT_CHECK_MS = 5000

/** Returns warnings. The relay is saved even if it cannot be reached: a firewall is soon fixed. */
export async function saveRelay(fleet: Fleet, settings: RelaySettings): Promise<string[]> {
  const { name, port, joinPort, hostKey, boot } = settings
  await fleet.queue.run(async () => {
    // Two entries would each overwrite the other's table of machines.
    const twin = fleet.records.relays.find((one) => one.hostKey === hostKey && one.name !== name)
    if (twin) throw new Error(`That server is already relay ${twin.name}.`)
    await fleet.change(({ relays }) => {
      const earlier = relays.find((one) => one.name === name)
      if (earlier) Object.assign(earlier, settings)
      else relays.push({ ...settings, lastSlot: 0, revoking: [] })
    })
    await writeSshConfig(fleet.machines)
    await fleet.dropKeeper(name)
  })
  fleet.audit('relay-added', name)
  const warnings = boot === 'none' ? [`Relay ${name} will not start after a reboot.`] : []
  try {
    await fleet.keeper(name).settle()
    await checkJoinPort(fleet, settings)
  } catch (error) {
    const advice = `Open TCP ports ${port} and ${joinPort} in its firewall and your provider's.`
    warnings.push(`${(error as Error).message} ${advice}`)
  }
  await fleet.status.refreshRelays()
  return warnings
}

export function forgetRelay(fleet: Fleet, typedName: string): Promise<void> {
  return fleet.queue.run(async () => {
    const { name } = unusedRelay(fleet, typedName)
    await fleet.change((records) => {
      records.relays = records.relays.filter((relay) => relay.name !== name)
      records.invites = records.invites.filter(({ relay }) => relay !== name)
    })
    await fleet.dropKeeper(name)
    await writeSshConfig(fleet.machines)
    fleet.audit('relay-removed', name)
  })
}

export function unusedRelay(fleet: Fleet, typedName: string): Relay {
  const relay = fleet.relay(typedName)
  const user = fleet.records.members.find((member) => member.relay === relay.name)
  if (!user) return relay
  throw new Error(
    `${fleet.nameOf(user)} still uses relay ${relay.name}. Revoke its machines first.`,
  )
}

/** From outside, as a machine would come. */
async function checkJoinPort(fleet: Fleet, { name, address, joinPort }: RelaySettings) {
  const keeper = fleet.keeper(name)
  const held = keeper.isPublished
    ? undefined
    : await keeper.link.publish(joinPort, await fleet.joinServerPort())
  const socket = connect({
    host: address,
    port: joinPort,
    ca: fleet.hub.tls.cert,
    checkServerIdentity: () => undefined,
  })
  try {
    await once(socket, 'secureConnect', { signal: AbortSignal.timeout(JOIN_PORT_CHECK_MS) })
  } catch (cause) {
    throw new Error(`The join port of relay ${name} cannot be reached.`, { cause })
  } finally {
    socket.destroy()
    held?.close()
  }
}
