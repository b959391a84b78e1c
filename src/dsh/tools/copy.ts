import { copy } from '../../transfer/copy.ts'
import { copyAll, placesOf, routesOf, type NamedPlaces } from '../../transfer/copy-many.ts'
import { describeCopy } from '../../transfer/report.ts'
import { shownEndpoint } from './caller.ts'
import { machineTool, type MachineTool } from './tool.ts'

const MAX_NAMES = 100

export const copyTool: MachineTool = machineTool({
  name: 'machine_copy',
  description:
    'Copy a file or folder between any two machines, sending only what changed. For a folder, "to" is the name of the copy, not its parent. Either side may name several machines, as in web*:/srv/app; copies from several land in to/<machine>/.',
  parameters: {
    from: { type: 'string', required: true },
    to: { type: 'string', required: true },
    exclude: { type: 'array', items: { type: 'string' }, description: 'gitignore patterns' },
    delete: { type: 'boolean', description: 'Remove what "from" lacks' },
    force: { type: 'boolean', description: 'Even if that is nearly everything' },
    dry_run: { type: 'boolean' },
  },
  present: ({ from, to }) => ({ card: 'generic', kind: 'move', title: `Copy ${from} to ${to}` }),
  async run({ exclude: excludes, dry_run: dryRun = false, ...args }, caller) {
    const { machines } = caller.hub
    const from = await placesOf(args.from, machines, (text) => caller.endpoint(text))
    const to = await placesOf(args.to, machines, (text) =>
      dryRun ? caller.endpoint(text) : caller.destination(text),
    )
    const routes = routesOf([from], to)
    const [source, destination] = [shownPlaces(from), shownPlaces(to)]
    const forcing = args.force ? ', even if that is everything' : ''
    const deleting = args.delete ? `, and delete there whatever the source lacks${forcing}` : ''
    const action = dryRun
      ? `Compare ${source} with ${destination}`
      : `Copy ${source} to ${destination}${deleting}`
    const worlds = [...from.endpoints, ...to.endpoints].map(({ world }) => world)
    await caller.approve(worlds, action)

    const { signal } = caller
    const options = { excludes, delete: args.delete, force: args.force, dryRun, signal }
    const results =
      routes.length === 1
        ? [await copy(routes[0]!.from, routes[0]!.to, options)]
        : await copyAll(routes, options)
    const limit = Math.ceil(MAX_NAMES / results.length)
    const text = results.flatMap((result) => describeCopy(result, dryRun, limit)).join('\n')
    const isWhole = results.every((result) => 'problems' in result && result.problems.length === 0)
    if (!isWhole) throw new Error(`The copy is incomplete.\n${text}`)
    return text
  },
})

const shownPlaces = ({ endpoints }: NamedPlaces): string => endpoints.map(shownEndpoint).join(', ')
