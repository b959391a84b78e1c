import assert from 'node:assert/strict'
import { test } from 'node:test'
import { undisguised } from '../../src/dsh/windows/paths.ts'
import { choosePlatform } from '../../src/link/platform.ts'
import { layered, searchPath } from '../../src/world/account/environment.ts'
import { withAvailableShell } from '../../src/world/account/shells.ts'
import { windowsNameFault } from '../../src/world/files/windows-names.ts'
import { allows } from '../../src/world/policy.ts'

const TEMP = 'C:\\Users\\Me\\AppData\\Local\\Temp'
const facts: any = {
  system: choosePlatform('Windows', 'powershell', 'auto'),
  tempDirs: [TEMP],
  stateDir: `${TEMP}\\farhand-keeper-1`,
}

test('the fence knows drives, shares and letter case', () => {
  const rows: [root: string, realPath: string, allowed: boolean][] = [
    ['C:\\Work', 'C:\\Work\\a\\b', true],
    ['C:\\Work', `${TEMP}\\x`, true],
    ['D:\\', 'D:\\x', true],
    ['\\\\nas\\share\\app', '\\\\nas\\share\\app\\x', true],
    ['C:\\Work', 'C:\\Work2\\a', false],
    ['C:\\Work', 'D:\\Work\\a', false],
    ['C:\\Work', '\\\\nas\\Work\\a', false],
    // Other folders, though they are the same in lower case. The second has a kelvin sign.
    ['C:\\Work', 'C:\\work\\a', false],
    ['C:\\Work', 'C:\\Wor\u212a\\a', false],
    ['C:\\', `${TEMP}\\FARHAND-keeper-1\\lock`, false],
  ]
  for (const [root, path, allowed] of rows) {
    assert.equal(
      allows({ mode: 'workspace-write', folders: [root, TEMP], ground: facts }, path),
      allowed,
      path,
    )
  }
})

test('a name that Windows would read as something else is refused', () => {
  for (const name of [
    'nul',
    'sub\\CON.txt',
    'com1 .c',
    'aux\\x',
    'a:stream',
    'a.',
    'a \\b',
    '.. \\b',
    'a?',
    'a\nb',
  ]) {
    assert(windowsNameFault(`C:\\Work\\${name}`), name)
  }
  for (const path of ['\\\\?\\C:\\Work\\a', '\\\\.\\pipe\\a']) assert(windowsNameFault(path), path)
  for (const path of [
    'C:\\null\\console.ts',
    'c:\\a b\\.env',
    '\\\\nas\\share\\中文',
    'C:\\com10',
  ]) {
    assert.equal(windowsNameFault(path), undefined, path)
  }
})

test('variables that differ only in case are one on Windows, and two elsewhere', () => {
  assert.deepEqual(layered(facts, { Path: 'old', A: '1' }, { PATH: 'new' }), {
    PATH: 'new',
    A: '1',
  })
  assert.deepEqual(
    layered({ system: choosePlatform('Linux', 'gnu', 'auto') }, { Path: 'old' }, { PATH: 'new' }),
    {
      Path: 'old',
      PATH: 'new',
    },
  )
  const found = searchPath(
    { Path: 'C:\\Me\\Microsoft\\WindowsApps;D:\\bin', SystemRoot: 'C:\\Windows' },
    facts,
  )
  assert.match(found, /^D:\\bin;.*;C:\\Windows\\System32\\WindowsPowerShell\\v1\.0$/)
})

test("the hub's PowerShell becomes the best one that the machine has", () => {
  const old = { powershell: 'C:\\5\\powershell.exe' }
  for (const program of ['pwsh', 'D:\\Hub\\PWSH.EXE', '/opt/hub/pwsh']) {
    const run = (programs: {}) => withAvailableShell([program, '-c'], { programs }, facts)
    assert.deepEqual(run(old), [old.powershell, '-c'])
    assert.deepEqual(run({ ...old, pwsh: 'C:\\7\\pwsh.exe' }), ['C:\\7\\pwsh.exe', '-c'])
  }
})

test('a slash before a drive or a share is dropped', () => {
  const paths = ['/C:\\a', '/c:/a', '/\\\\nas\\a', '/a', '//nas/a']
  assert.deepEqual(paths.map(undisguised), ['C:\\a', 'c:/a', '\\\\nas\\a', '/a', '//nas/a'])
})
