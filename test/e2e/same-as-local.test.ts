// The same tool calls on stock dsh and through the plugin must give the same answers and files.
// ONLY picks cases, and REMOTE kinds of remote, by a regular expression.
import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { after, before, describe, test } from 'node:test'
import { fileNeeds, needs } from '../support/needs.ts'
import { REMOTES } from '../support/remotes.ts'
import type { Case } from './same-as-local/case.ts'
import { COMMANDS } from './same-as-local/commands.ts'
import { PERMISSIONS } from './same-as-local/permissions.ts'
import { SEARCHING } from './same-as-local/searching.ts'
import { playLocally, playRemotely, TABLE } from './same-as-local/table.ts'

const isSandboxed = (row: Case): boolean =>
  row.mode !== 'danger-full-access' && (COMMANDS.includes(row) || PERMISSIONS.includes(row))

const APPLIES: Record<string, (row: Case) => boolean> = {
  // It differs from the first kind in search alone.
  'no ripgrep': (row) => SEARCHING.includes(row),
  // These differ from it in how commands start.
  root: isSandboxed,
  sudo: isSandboxed,
  // It differs from the first kind only in what leads to the lane. REMOTE=podman plays every row.
  podman: (row) => process.env.REMOTE !== undefined || isSandboxed(row),
  // Under Landlock, its own too, dsh takes any "Permission denied" for the sandbox's.
  'no namespaces': (row) => isSandboxed(row) && row.name !== "reports the shell's own errors",
  // .NET cannot name such files.
  powershell: (row) => !row.hasNamesNotUtf8,
}

/** What such a remote rightly says in other words than stock dsh does on its twin. */
const REWORDED: Record<string, (answer: string) => string> = {
  root: (answer) => answer.replace('root\n/root', 'dev\n/home/dev'),
  'no namespaces': (answer) =>
    answer.includes('[sandbox: ')
      ? answer.replace('Permission denied', 'Read-only file system')
      : answer,
}

fileNeeds('root', 'bwrap')
const local = await playLocally(TABLE.filter(({ name }) => name.match(process.env.ONLY ?? '')))

test('each case shows on stock dsh what it is meant to', () => {
  assert(local.size > 0, 'No case has such a name')
  for (const [row, { answers, notices }] of local) {
    const told = [...answers.map(({ answer }) => answer), ...notices].join('\n')
    assert.match(told, row.shows, `"${row.name}" gave:\n${told.slice(0, 2000)}`)
  }
})

describe('through the plugin', { concurrency: 2 }, () => {
  for (const [name, kind] of Object.entries(REMOTES)) {
    if (!name.match(process.env.REMOTE ?? '')) continue
    const cases = [...local.keys()].filter(APPLIES[name] ?? (() => true))

    describe(name, needs(...kind.needs), () => {
      let remote: Awaited<ReturnType<typeof playRemotely>>
      before(async () => (remote = await playRemotely(kind, cases)))
      after(() => remote?.machine.stop())

      for (const row of cases) {
        test(row.name, () => {
          const transcript = remote.transcripts.get(row)!
          for (const step of transcript.answers)
            step.answer = REWORDED[name]?.(step.answer) ?? step.answer
          assert.deepEqual(transcript, local.get(row))
        })
      }

      test('leaves nothing on either side', async () => {
        await remote.machine.assertClean(/^\/home\/dev\/outside/, kind.litter)
        assert.deepEqual(remote.dsh.processes(), [])
        assert.deepEqual(remote.dsh.leftoverFiles(), [])
        assert.deepEqual(readdirSync(remote.dsh.cwd), [])
      })
    })
  }
})
