import { copy } from '../../transfer/copy.ts'
import { copyAll, placesOf, routesOf, type NamedPlaces } from '../../transfer/copy-many.ts'
import { describeCopy } from '../../transfer/report.ts'
import { defineCommand, type Command } from '../command.ts'
import { COPY_OPTIONS, copyOptionsOf } from './copy-options.ts'
import { endpointOf, INCOMPLETE, inSession } from '../session.ts'

export const cp: Command = defineCommand({
  usage: '<from>... <to> [options]',
  help: `
Copies a file or folder, with modes, times and links, and sends only what differs.
Either end is machine:path or a path on this computer.

  farhand cp report.pdf devbox:docs/
  farhand cp devbox:/srv/app ./app         a folder's destination is the name of its copy
  farhand cp web1:/etc/nginx web2:/tmp/nginx
  farhand cp app.conf certs @web:/etc/app  several sources go inside <to>, on each machine
  farhand cp 'web*:app.log' logs           lands as logs/<machine>/app.log

  -x, --exclude <pattern>  leave out, as in .gitignore; may be repeated
      --delete             also delete what <from> does not have
      --force              even if that is most of a large folder, or <from> has no files
  -n, --dry-run            list the changes, and make none

Exit status: 0 done, 1 failed, 3 done but for the files listed.`,
  // -r is what fingers type, and folders need no flag.
  options: { ...COPY_OPTIONS, recursive: { type: 'boolean', short: 'r' } },
  operands: [2, Infinity],
  run: ({ values, operands, report }) =>
    inSession(async (session) => {
      const sources: NamedPlaces[] = []
      for (const text of operands) {
        sources.push(await placesOf(text, session.machines, (one) => endpointOf(one, session)))
      }
      const destination = sources.pop()!
      const routes = routesOf(sources, destination)
      const options = copyOptionsOf(values, session)
      const isPlain = sources.length === 1 && !sources[0]!.isSelection && !destination.isSelection
      const results = isPlain
        ? [await copy(routes[0]!.from, routes[0]!.to, options)]
        : await copyAll(routes, options)

      const dryRun = values['dry-run'] ?? false
      const data = results.map((result) => ({ ...result, dryRun }))
      const lines = results.flatMap((result) => describeCopy(result, dryRun, Infinity))
      session.status.clear()
      report(isPlain ? data[0] : data, lines.join('\n'))
      if (results.some((result) => 'error' in result)) return 1
      return results.some((result) => 'problems' in result && result.problems[0]) ? INCOMPLETE : 0
    }),
})
