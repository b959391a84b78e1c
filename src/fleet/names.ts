/** Names of enrolled machines and of relays. */
import { parseMachineName } from '../machines/machine.ts'
import { FLEET_PREFIX } from '../machines/registry.ts'
import { FleetError } from './errors.ts'

/** People may type the prefix or leave it out. */
export function parseFleetName(typed: string): string {
  const label = withoutPrefix(typed)
  return parseMachineName(label && FLEET_PREFIX + label)
}

/** A name after a host's, which never takes that of a machine already here. */
export function nameAfter(hostname: string, isTaken: (name: string) => boolean): string {
  const stem = FLEET_PREFIX + (slug(withoutPrefix(hostname).split('.')[0] ?? '') || 'machine')
  let name = stem
  for (let count = 2; isTaken(name); count++) name = `${stem}-${count}`
  return name
}

/** Plainer than a machine's, because it goes on ssh's command line. */
export function parseRelayName(typed: string): string {
  const name = typed.trim().toLowerCase()
  if (/^[a-z0-9][a-z0-9._-]{0,39}$/.test(name)) return name
  throw new FleetError('fleet-bad-relay-name', { typed })
}

export function slug(text: string): string {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 32)
}

function withoutPrefix(typed: string): string {
  return typed.trim().replace(new RegExp(`^${FLEET_PREFIX}`, 'i'), '')
}
