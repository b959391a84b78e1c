import { addRelay, removeRelay } from '../../fleet/relay-setup.ts'
import { callFleet } from '../../fleet/service.ts'
import { parseSshCommandLine, parseSshWords } from '../../ssh/command-line.ts'
import { defineCommand, UsageError } from '../command.ts'
import { note, table } from '../output.ts'
import { visitOwner } from './with-owner.ts'

export const relay = defineCommand({
  usage: 'add <ssh destination> [options] [-- <ssh options>] | list | remove <name> [options]',
  help: `
A relay is any Linux server with OpenSSH that the hub and the machines can both reach. "add" logs
in as root (or with sudo) and starts a second sshd there. Running it again repairs the relay.

  --name <name>      What to call it (default: after the destination)
  --address <host>   Where machines find it (default: the host name that ssh uses)
  --port <n>         The second sshd's port (default: 2222)
  --join-port <n>    The port of invitations (default: 8443)
  --short-url <url>  Also offer invitations at your own domain; "" takes that back
  --replace          Take over a relay that serves another hub
  --dry-run          Print what would change on the server
  --forget           With "remove": leave the server alone, as when it is gone`,
  options: {
    name: { type: 'string' },
    address: { type: 'string' },
    port: { type: 'string' },
    'join-port': { type: 'string' },
    'short-url': { type: 'string' },
    replace: { type: 'boolean' },
    'dry-run': { type: 'boolean' },
    forget: { type: 'boolean' },
  },
  operands: [0, 2],
  takesRest: true,
  run: ({ values, operands: [action = 'list', subject], rest, report }) =>
    visitOwner(async (owner, { machines }) => {
      // ssh -t puts the terminal in raw mode.
      const show = (text: string): void => void process.stderr.write(text.replaceAll('\n', '\r\n'))
      const terminal = process.stdin.isTTY ? show : undefined
      const setup = { terminal, dryRun: values['dry-run'] }

      if (action === 'add' && subject) {
        const { login, sshArgs } = parseSshCommandLine(subject)
        const added = await addRelay(owner, machines.home, {
          ...setup,
          login,
          sshArgs: parseSshWords([...sshArgs, ...rest, login]).sshArgs,
          name: values.name,
          address: values.address,
          port: parsePort(values.port),
          joinPort: parsePort(values['join-port']),
          shortUrl: values['short-url'],
          replace: values.replace,
        })
        const { name, address, port } = added.relay
        const ready = `Relay ${name} is set up at ${address}:${port}. Next: farhand invite`
        report(added, setup.dryRun ? (terminal ? '' : added.output.trim()) : ready)
        for (const warning of added.warnings) note(`Warning: ${warning}`)
      } else if (action === 'remove' && subject) {
        const output = await removeRelay(owner, subject, { ...setup, forget: values.forget })
        const removed = `Relay ${subject} is removed.`
        report({ name: subject, output }, setup.dryRun ? (terminal ? '' : output.trim()) : removed)
      } else if (action === 'list' && !subject) {
        const { relays } = await callFleet(owner, 'overview', { probe: 'relays' })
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

function parsePort(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined
  if (/^\d{1,5}$/.test(typed)) return Number(typed)
  throw new UsageError(`"${typed}" is not a port.`)
}
