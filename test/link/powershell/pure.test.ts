import assert from 'node:assert/strict'
import { test } from 'node:test'
import { newMark } from '../../../src/link/frames.ts'
import { posixDialect } from '../../../src/link/posix/dialect.ts'
import { commandLine } from '../../../src/link/powershell/command-line.ts'
import { orPowerShell, powerShellDialect } from '../../../src/link/powershell/dialect.ts'
import { packagedScript } from '../../../src/packaged.ts'

test('arguments are quoted as in the table that Microsoft gives for C programs', () => {
  const rows: [string[], string][] = [
    [['a b c', 'd', 'e'], '"a b c" d e'],
    [['ab"c', '\\', 'd'], '"ab\\"c" \\ d'],
    [['a\\\\\\b', 'de fg', 'h'], 'a\\\\\\b "de fg" h'],
    [['a\\"b'], '"a\\\\\\"b"'],
    [['C:\\a b\\', ''], '"C:\\a b\\\\" ""'],
  ]
  for (const [args, line] of rows) assert.equal(commandLine(args), line)
})

test('a long run of backslashes is quoted in one pass', () => {
  assert.equal(commandLine([`${'\\'.repeat(1e6)} `]).length, 1e6 + 3)
})

test('the remote commands fit cmd, which finds one command in them', () => {
  const mark = newMark()
  assert.doesNotMatch(packagedScript('src/link/powershell/boot.ps1'), /["'`&|<>^%!\\#]/)
  for (const { command } of [powerShellDialect.lane(mark), orPowerShell(posixDialect.lane(mark))]) {
    assert(command.length < 8000)
    assert.match(command, /^[^"&|<>^%]+ # & powershell [^"'&|<>^%]+$/)
  }
})

test('what the keeper is handed fits in variables on Windows', () => {
  const program = String(powerShellDialect.lane(newMark()).input)
  for (const name of ['keeperProgram', 'windows']) {
    const [, text] = new RegExp(`${name} = '((?:[^']|'')*)'`).exec(program)!
    assert(text!.length > 5000 && text!.length < 32_000, `${name}: ${text!.length}`)
  }
})
