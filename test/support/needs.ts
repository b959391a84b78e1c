// A test that cannot run says so, and in CI fails.
import { spawnSync } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { relative } from 'node:path'
import { CHECKOUT, findProgram } from './basics.ts'

/** Root in a container may still be refused namespaces. */
export const canIsolate =
  process.getuid?.() === 0 && spawnSync('unshare', ['--mount', '--pid', 'true']).status === 0

/** Returns the reason, for node:test's `skip` option. `npm test` lists every one at its end. */
export function cannotRun(reason: string): string {
  const notice = `${relative(CHECKOUT, process.argv[1] ?? '')}: ${reason}`
  if (process.env.CI) throw new Error(`Cannot run ${notice}`)
  if (process.env.FARHAND_NOT_RUN) appendFileSync(process.env.FARHAND_NOT_RUN, `${notice}\n`)
  console.error(`NOT RUN ${notice}`)
  return reason
}

/** Options for `test` or `describe`. Each need is a program's name, or 'root' for Linux and root. */
export function needs(...wanted: string[]): { skip: string | false } {
  const missing = wanted
    .filter((need) => (need === 'root' ? !canIsolate : !findProgram(need)))
    .map((need) => (need === 'root' ? 'Linux and root' : need))
  return { skip: missing.length > 0 && cannotRun(`needs ${missing.join(', ')}`) }
}

/** Ends the whole test file, loudly, unless every need is met. */
export function fileNeeds(...wanted: string[]): void {
  if (needs(...wanted).skip) process.exit()
}
