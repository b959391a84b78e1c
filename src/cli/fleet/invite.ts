import type { NewInvite } from '../../fleet/invitations.ts'
import { callFleet } from '../../fleet/service.ts'
import { defineCommand, UsageError } from '../command.ts'
import { note } from '../output.ts'
import { follow } from './follow.ts'
import { withOwner } from './with-owner.ts'

const UNIT_MINUTES: Record<string, number> = { s: 1 / 60, m: 1, h: 60, d: 24 * 60 }

export const invite = defineCommand({
  usage: '[--name <name>] [--expires <time>] [--relay <name>] [--pre-approved]',
  help: `
Prints a line to run on the machine. It works once. In a terminal, this command then waits and asks
for the code that the machine shows. Without dsh web it must keep running until the machine is in.

  --name <name>     Call the machine fleet-<name> (default: after its host name)
  --expires <time>  Such as 30m, 2h or 7d (default: 10m)
  --relay <name>    The relay to use (default: the one with the fewest machines)
  --pre-approved    Let in whoever runs the line first, with no code. For cloud-init`,
  options: {
    name: { type: 'string' },
    expires: { type: 'string' },
    relay: { type: 'string' },
    'pre-approved': { type: 'boolean' },
  },
  run: ({ values, json, report }) =>
    withOwner(async (owner) => {
      const made = await callFleet(owner, 'invite', {
        name: values.name,
        relay: values.relay,
        minutes: parseMinutes(values.expires ?? '10m'),
        preApproved: values['pre-approved'],
      })
      const attended = !json && process.stdin.isTTY && process.stdout.isTTY
      if (!json) note(heading(made))
      report(made, made.lines.posix)
      if (!json) note(alternatives(made))
      if (!attended && !owner.owning) return 0
      if (owner.owning) note('dsh web is not running, so keep this open until the machine is in.')
      const status = await follow(owner, made.id, attended)
      if (await owner.busy())
        note('Staying for other invitations, revokes or forwards. Ctrl-C ends this.')
      return status
    }),
})

function heading({ expiresAt, preApproved }: NewInvite): string {
  const until = new Date(expiresAt).toLocaleString()
  const warning = preApproved ? '\nIt needs NO approval: keep it as secret as a password.' : ''
  return `Run this on the machine, as the user to work as. It needs curl 7.44 or later, and works once,\nuntil ${until}.${warning}\n`
}

function alternatives({ lines }: NewInvite): string {
  const short = lines.short ? `\nOr, trusting your domain's server:\n\n${lines.short}\n` : ''
  return `${short}\nOn Windows, in PowerShell:\n\n${lines.windows}\n`
}

function parseMinutes(typed: string): number {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?)\s*([smhd])$/i.exec(typed.trim()) ?? []
  const minutes = Number(count) * (UNIT_MINUTES[unit.toLowerCase()] ?? NaN)
  if (minutes > 0) return minutes
  throw new UsageError(`"${typed}" is not a time. Write it like 30m, 2h or 7d.`)
}
