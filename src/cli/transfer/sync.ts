import { changeCount, describeOutcome, describeProblems } from '../../transfer/report.ts'
import { sync as syncFolders, type SyncResult } from '../../transfer/sync.ts'
import { defineCommand, UsageError, type Command } from '../command.ts'
import { COPY_OPTIONS, copyOptionsOf } from './copy-options.ts'
import { endpointOf, INCOMPLETE, inSession } from '../session.ts'

const MAX_HELD_NAMES = 20

export const sync: Command = defineCommand({
  usage: '<local folder> <machine:folder> [options]',
  help: `
Carries each folder's changes since the last sync over to the other. A file that changed on
both sides is reported and left alone: settle it with farhand cp, in the direction you want.

  farhand sync ./app devbox:/srv/app -x node_modules

      --push               change only the machine's folder
      --pull               change only the local folder
  -x, --exclude <pattern>  leave out, as in .gitignore; may be repeated
      --delete             also carry over deletions
  -n, --dry-run            list the changes, and make none

Exit status: 0 done, 1 failed, 3 done but for the conflicts or files listed.`,
  options: { ...COPY_OPTIONS, push: { type: 'boolean' }, pull: { type: 'boolean' } },
  operands: [2, 2],
  async run({ values, operands, report }) {
    if (values.push && values.pull)
      throw new UsageError('For both directions, give neither --push nor --pull.')
    const direction = values.push ? 'push' : values.pull ? 'pull' : 'both'
    return inSession(async (session) => {
      const a = await endpointOf(operands[0]!, session)
      const b = await endpointOf(operands[1]!, session)
      // Push and pull are seen from this computer, whichever folder is named first.
      const [local, remote] = a.world && !b.world ? [b, a] : [a, b]
      const result = await syncFolders(local, remote, {
        ...copyOptionsOf(values, session),
        direction,
      })
      const dryRun = values['dry-run'] ?? false
      session.status.clear()
      report({ ...result, dryRun }, describe(result, dryRun))
      return result.conflicts.length + result.problems.length > 0 ? INCOMPLETE : 0
    })
  },
})

function describe(result: SyncResult, dryRun: boolean): string {
  const { pushed, pulled, conflicts, held, problems } = result
  const lines = [
    ...[pushed, pulled].flatMap((outcome) =>
      changeCount(outcome) > 0 ? describeOutcome(outcome, dryRun, Infinity) : [],
    ),
    ...describeProblems('Not carried over (see --delete, --push and --pull)', held, MAX_HELD_NAMES),
    ...describeProblems('Conflicts, left alone on both sides', conflicts, Infinity),
    ...describeProblems('Could not be read', problems, Infinity),
  ]
  return lines.join('\n') || `${pushed.from} and ${pushed.to} are in sync.`
}
