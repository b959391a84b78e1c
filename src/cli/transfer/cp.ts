import { copy } from '../../transfer/copy.ts'
import { describeOutcome, describeProblems } from '../../transfer/report.ts'
import { defineCommand, type Command } from '../command.ts'
import { COPY_OPTIONS, copyOptionsOf } from './copy-options.ts'
import { endpointOf, INCOMPLETE, inSession } from '../session.ts'

export const cp: Command = defineCommand({
  usage: '<from> <to> [options]',
  help: `
Copies a file or folder, with modes, times and links, and sends only what differs.
Either end is machine:path or a path on this computer.

  farhand cp report.pdf devbox:docs/
  farhand cp devbox:/srv/app ./app       a folder's destination is the name of its copy
  farhand cp web1:/etc/nginx web2:/tmp/nginx

  -x, --exclude <pattern>  leave out, as in .gitignore; may be repeated
      --delete             also delete what <from> does not have
  -n, --dry-run            list the changes, and make none

Exit status: 0 done, 1 failed, 3 done but for the files listed.`,
  // -r is what fingers type, and folders need no flag.
  options: { ...COPY_OPTIONS, recursive: { type: 'boolean', short: 'r' } },
  operands: [2, 2],
  run: ({ values, operands, report }) =>
    inSession(async (session) => {
      const from = await endpointOf(operands[0]!, session)
      const to = await endpointOf(operands[1]!, session)
      const result = await copy(from, to, copyOptionsOf(values, session))
      const dryRun = values['dry-run'] ?? false
      const lines = [
        ...describeOutcome(result, dryRun, Infinity),
        ...describeProblems('Not copied', result.problems, Infinity),
      ]
      session.status.clear()
      report({ ...result, dryRun }, lines.join('\n'))
      return result.problems.length > 0 ? INCOMPLETE : 0
    }),
})
