import { copy } from '../../transfer/copy.ts'
import { describeOutcome, describeProblems } from '../../transfer/report.ts'
import { shownEndpoint } from './caller.ts'
import { machineTool, type MachineTool } from './tool.ts'

const MAX_NAMES = 100

export const copyTool: MachineTool = machineTool({
  name: 'machine_copy',
  description:
    'Copy a file or folder between any two machines, sending only what changed. For a folder, "to" is the name of the copy, not its parent.',
  parameters: {
    from: { type: 'string', required: true },
    to: { type: 'string', required: true },
    exclude: { type: 'array', items: { type: 'string' }, description: 'gitignore patterns' },
    delete: { type: 'boolean', description: 'Remove what "from" lacks' },
    dry_run: { type: 'boolean' },
  },
  present: ({ from, to }) => ({ card: 'generic', kind: 'move', title: `Copy ${from} to ${to}` }),
  async run({ exclude: excludes, dry_run: dryRun = false, ...args }, caller) {
    const from = caller.endpoint(args.from)
    const to = dryRun ? caller.endpoint(args.to) : caller.destination(args.to)
    const [source, destination] = [shownEndpoint(from), shownEndpoint(to)]
    const deleting = args.delete ? ', and delete there whatever the source lacks' : ''
    const action = dryRun
      ? `Compare ${source} with ${destination}`
      : `Copy ${source} to ${destination}${deleting}`
    await caller.approve([from.world, to.world], action)

    const result = await copy(from, to, {
      excludes,
      delete: args.delete,
      dryRun,
      signal: caller.signal,
    })
    const text = [
      ...describeOutcome(result, dryRun, MAX_NAMES),
      ...describeProblems('Not copied', result.problems, MAX_NAMES),
    ].join('\n')
    if (result.problems.length > 0) throw new Error(`The copy is incomplete.\n${text}`)
    return text
  },
})
