import { parseRelayLogin } from '../../fleet/relay-plan.ts'
import { addRelay, type Removed, removeRelay } from '../../fleet/relay-setup.ts'
import { callFleet } from '../../fleet/service.ts'
import { defineCommand, UsageError } from '../command.ts'
import { note, table } from '../output.ts'
import { withProblem } from './listing.ts'
import { visitOwner } from './with-owner.ts'

export const relay = defineCommand({
  usage: 'add <ssh destination> [options] [-- <ssh options>] | list | remove <name> [options]',
  help: `
A relay is any Linux server with OpenSSH 7.8 or later that the hub and the machines can both reach.
"add" logs in as root (or with sudo) and starts a second sshd there. Running it again repairs it.

  --name <name>      What to call it (default: after the destination)
  --address <host>   Where machines find it (default: the host name that ssh uses)
  --port <n>         The second sshd's port (default: 2222)
  --join-port <n>    The port of invitations (default: 8443)
  --short-url <url>  Also offer invitations at your own domain; "" takes that back
  --replace          Take over a relay that serves another hub
  --dry-run          Print what would change on the server
  --forget           With "remove": leave the server alone, as when it is gone
  --revoke           With --forget: revoke the machines that still use it`,
  options: {
    name: { type: 'string' },
    address: { type: 'string' },
    port: { type: 'string' },
    'join-port': { type: 'string' },
    'short-url': { type: 'string' },
    replace: { type: 'boolean' },
    'dry-run': { type: 'boolean' },
    forget: { type: 'boolean' },
    revoke: { type: 'boolean' },
  },
  operands: [0, 2],
  takesRest: true,
  run: ({ values, operands: [action = 'list', subject], rest, report }) =>
    visitOwner(async (owner, { machines, worlds }) => {
      const setup = { owner, home: machines.home, asker: worlds.asker, dryRun: values['dry-run'] }
      if (action === 'add' && subject) {
        const wishes = {
          ...parseRelayLogin(subject, rest),
          name: values.name,
          address: values.address,
          port: values.port,
          joinPort: values['join-port'],
          shortUrl: values['short-url'],
        }
        const added = await addRelay(setup, wishes, values.replace)
        const { name, address, port } = added.relay
        const warnings = added.warnings.map(({ message }) => message)
        const ready = `Relay ${name} is set up at ${address}:${port}. Next: farhand invite`
        report({ ...added, warnings }, setup.dryRun ? added.output : ready)
        for (const warning of warnings) note(`Warning: ${warning}`)
      } else if (action === 'remove' && subject) {
        if (values.revoke && !values.forget) throw new UsageError('--revoke goes with --forget.')
        const removed = await removeRelay(setup, subject, values)
        report(
          { name: subject, ...removed },
          setup.dryRun ? removed.output : told(subject, removed),
        )
      } else if (action === 'list' && !subject) {
        const overview = await callFleet(owner, 'overview', { probe: 'relays' })
        const relays = overview.relays.map(withProblem)
        const rows = relays.map(({ name, address, port, machines: count, problem }) => [
          name,
          `${address}:${port}`,
          String(count),
          problem ?? 'online',
        ])
        const text = table([['NAME', 'ADDRESS', 'MACHINES', 'STATUS'], ...rows])
        report(
          relays,
          rows.length > 0 ? text : 'No relay yet. Add one: farhand relay add root@my-vps',
        )
      } else {
        throw new UsageError('Say "add <ssh destination>", "list" or "remove <name>".')
      }
    }),
})

function told(name: string, { withdrawn, revoked }: Removed): string {
  return [
    `Relay ${name} is removed.`,
    ...(withdrawn > 0 ? [`Its open invitations and requests (${withdrawn}) are withdrawn.`] : []),
    ...revoked.map((machine) => `${machine} is revoked.`),
  ].join('\n')
}
