import { changeCount, describeOutcome, describeProblems } from '../../transfer/report.ts'
import { sync as syncFolders, type SyncResult } from '../../transfer/sync.ts'
import { defineCommand, UsageError, type Command } from '../command.ts'
import { COPY_OPTIONS, copyOptionsOf } from './copy-options.ts'
import { endpointOf, INCOMPLETE, inSession } from '../session.ts'

const MAX_HELD_NAMES = 20
const MAX_IGNORED_NAMES = 8

export const sync: Command = defineCommand({
  usage: '<local folder> <machine:folder> [options]',
  help: `
Carries each folder's changes since the last sync over to the other. A file that changed on
both sides is reported and left alone: settle it with farhand cp, in the direction you want.
.git, and what a .gitignore on either side ignores, are left out.

  farhand sync ./app devbox:/srv/app

      --push               change only the machine's folder
      --pull               change only the local folder
  -x, --exclude <pattern>  leave out, as in .gitignore; may be repeated
      --no-ignore          also carry .git and ignored files; -x '!.env' brings back one name
      --delete             also carry over deletions
      --force              even if that is most of a large folder, or one side has no files
  -n, --dry-run            list the changes, and make none

Exit status: 0 done, 1 failed, 3 done but for the conflicts or files listed.`,
  options: {
    ...COPY_OPTIONS,
    push: { type: 'boolean' },
    pull: { type: 'boolean' },
    'no-ignore': { type: 'boolean' },
  },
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
        noIgnore: values['no-ignore'],
      })
      const dryRun = values['dry-run'] ?? false
      session.status.clear()
      report({ ...result, dryRun }, describe(result, dryRun))
      return result.conflicts.length + result.problems.length > 0 ? INCOMPLETE : 0
    })
  },
})

function describe(result: SyncResult, dryRun: boolean): string {
  const { pushed, pulled, conflicts, held, ignored, problems } = result
  const lines = [
    ...[pushed, pulled].flatMap((outcome) =>
      changeCount(outcome) > 0 ? describeOutcome(outcome, dryRun, Infinity) : [],
    ),
    ...describeProblems('Not carried over (see --delete, --push and --pull)', held, MAX_HELD_NAMES),
    ...describeProblems('Conflicts, left alone on both sides', conflicts, Infinity),
    ...describeProblems('Not done', problems, Infinity),
  ]
  if (lines.length === 0) lines.push(`${pushed.from} and ${pushed.to} are in sync.`)
  if (ignored.length > 0) {
    const more = ignored.length - MAX_IGNORED_NAMES
    const names =
      ignored.slice(0, MAX_IGNORED_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '')
    lines.push(`Left out, as git does (see --no-ignore): ${names}`)
  }
  return lines.join('\n')
}
