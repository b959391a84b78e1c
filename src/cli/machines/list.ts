import type { MachineView } from '../../fleet/overview.ts'
import { Machines } from '../../machines/registry.ts'
import { selectMachines, splitSelectors } from '../../machines/select.ts'
import { joinWords } from '../../ssh/words.ts'
import { defineCommand } from '../command.ts'
import { fleetListing } from '../fleet/listing.ts'
import { table } from '../output.ts'

const NONE =
  'There are no machines yet: save one with `farhand add`, or enrol one with `farhand invite`.'

export const list = defineCommand({
  usage: '[<machines>]',
  help: `
Lists the saved and the enrolled machines, with * by the default one, and Fleet's open requests.
Only enrolled machines are probed; \`farhand doctor\` checks any other.
With names, patterns or tags, as in @web,!web3, it lists only those.`,
  operands: [0, Infinity],
  async run({ operands, report }) {
    const { notes = [], machines: views = [], ...fleet } = (await fleetListing()) ?? {}
    const enrolled = new Map(views.map((view) => [view.id, view]))
    const machines = new Machines()
    const defaultId = machines.default?.id
    const chosen =
      operands.length > 0
        ? selectMachines(machines, operands.flatMap(splitSelectors))
        : machines.list()
    const rows = chosen.map(({ id, name, source, login, sshArgs, enter, tags }) => {
      const listed = { id, name, source, login, sshArgs, enter, tags, default: id === defaultId }
      return { ...enrolled.get(id), ...listed }
    })

    const tagged = rows.some(({ tags }) => tags.length > 0)
    const lines = rows.map(({ id, name, login, sshArgs, enter, tags }) => {
      const view = enrolled.get(id)
      const label = id === defaultId ? `${name} *` : name
      const [way, ...status] = view ? describe(view) : [[login, ...sshArgs].join(' ')]
      const place = enter.length > 0 ? `${way}, then ${joinWords(enter)}` : `${way}`
      return [label, place, ...(tagged ? [tags.join(',')] : []), ...status]
    })
    const heading = [
      'NAME',
      'LOGIN',
      ...(tagged ? ['TAGS'] : []),
      ...(views.length > 0 ? ['OS', 'STATUS'] : []),
    ]
    const text = [rows.length > 0 ? table([heading, ...lines]) : NONE, notes.join('\n')]
    report({ machines: rows, ...fleet }, text.join('\n\n').trimEnd())
  },
})

function describe({
  user,
  hostname,
  relay,
  os,
  online,
  roundTripMs,
  lastSeen,
}: MachineView): string[] {
  const seen = lastSeen === undefined ? '' : `, last seen ${new Date(lastSeen).toLocaleString()}`
  return [
    `${user}@${hostname} via ${relay}`,
    os,
    online ? `online, ${roundTripMs} ms` : `offline${seen}`,
  ]
}
