// Runs the given test files, or all of them, and ends by listing what could not run here.
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { tempFolder } from '../test/support/basics.ts'

const notRunFile = join(tempFolder('not-run'), 'list')
writeFileSync(notRunFile, '')

const given = process.argv.slice(2)
const { status } = spawnSync(
  process.execPath,
  [
    '--import=tsx',
    '--test',
    '--test-reporter=spec',
    '--test-timeout=600000',
    // Some files mostly wait, for an outage or a time limit to pass.
    `--test-concurrency=${availableParallelism() + 1}`,
    ...(given.length > 0 ? given : ['test/**/*.test.ts']),
  ],
  { stdio: 'inherit', env: { ...process.env, FARHAND_NOT_RUN: notRunFile } },
)

const notRun = new Set(readFileSync(notRunFile, 'utf8').split('\n').filter(Boolean))
if (notRun.size > 0) {
  console.log(`\nNOT RUN on this machine:\n${[...notRun].map((line) => `  ${line}`).join('\n')}`)
}
process.exitCode = status ?? 1
