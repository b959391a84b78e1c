// The Windows half of the PowerShell dialect, under Wine. See docs/development.md.
import assert from 'node:assert/strict'
import { buffer } from 'node:stream/consumers'
import { after, test } from 'node:test'
import { CHECKOUT, mustRun, tempFolder, waitFor } from '../../test/support/basics.ts'
import { createDsh } from '../../test/support/dsh.ts'
import { fileNeeds } from '../../test/support/needs.ts'
import { Random } from '../../test/support/random.ts'
import { worldOn } from '../../test/support/world.ts'
import { DRIVE_C, startWineMachine } from './machine.ts'

fileNeeds('wine', 'mcs', 'micromamba')
const machine = await startWineMachine()
const world = worldOn(machine, { connectTimeoutSeconds: 90, deadLinkSeconds: 90 })
after(() => world.close().then(() => machine.stop()))

const POLICY = { mode: 'workspace-write', root: 'c:\\app' } as const
const running = (pattern: RegExp) =>
  machine.processes().filter(({ command }) => pattern.test(command))
const at = (path: string) => (world.beginStep(), world.files.resolve(path))
const write = async (path: string, text: string) =>
  world.files.writeText(await at(path), text, undefined, POLICY)
const pwsh = (command: string) => ['pwsh', '-NoProfile', '-Command', command]
const spawn = (argv: string[], stdio: object = {}) => {
  const collect = { maxBytes: 1000, spill: { maxBytes: 1e6 } }
  const streams = { stdin: 'ignore', stdout: collect, stderr: collect, ...stdio } as const
  return world.processes.spawn({ argv, cwd: 'C:\\App', graceMs: 500, stdio: streams })
}

test('windows.cs is C# 5, and needs only .NET Framework 4', async () => {
  const source = `${CHECKOUT}/src/link/powershell/windows.cs`
  await mustRun([
    'mcs',
    '-langversion:5',
    '-warnaserror',
    '-t:library',
    `-out:${tempFolder()}/x.dll`,
    source,
  ])
})

test('cmd is detected in one login', async () => {
  const { system, os, home } = await world.connect()
  assert.deepEqual(
    [system.name, os, home, machine.loginCount()],
    ['windows', 'Windows', 'C:\\users\\dev', 1],
  )
})

test('real paths have the stored case, and the fence goes by them', async () => {
  await write('c:\\APP\\Sub\\中文 é.txt', 'a\r\nb\r\n')
  const ref = await at('C:\\app\\sub\\中文 É.TXT')
  assert.equal(ref.realPath, 'C:\\App\\Sub\\中文 é.txt')
  const edit = { oldString: 'a\nb', newString: 'c\nd', replaceAll: false }
  await world.files.editText(ref, edit, await world.files.stat(ref), POLICY)
  assert.equal(await machine.sh(`cd ${DRIVE_C}/App/Sub; ls -A; cat *`), '中文 é.txt\nc\r\nd\r\n')
  for (const path of ['C:\\App2\\x', 'Z:\\srv\\app\\x', `${world.link.facts!.outputDir}\\x`]) {
    await assert.rejects(write(path, ''), { code: 'FS_SANDBOX_DENIED' }, path)
  }
  await assert.rejects(write('C:\\App\\nul.txt', ''), /name of a device/)
  await assert.rejects(at(`${ref.path}\\below`), { code: 'FS_NOT_FOUND' })
  assert.equal(await world.files.stat(await at('Q:\\no\\drive')), undefined)
  assert((await world.files.listNames('C:\\')).entries.some(({ name }) => name === 'App'))
  assert((await world.files.listDir(await at('C:\\'))).some(({ ref }) => ref.path === 'C:\\App'))
})

test('a large file goes there and back', async () => {
  const path = 'C:\\App\\large'
  const text = 'line of text\n'.repeat(200_000)
  await write(path, 'first')
  await write(path, text)
  await machine.sh(`touch ${DRIVE_C}/App/large`)
  assert((await world.files.readText(await at(path))) === text)
})

test('a file that another program holds is left whole, with the reason', async () => {
  await write('C:\\App\\held', 'old')
  const holder = spawn(
    pwsh(
      `$f = [IO.File]::Open('held', 'Open', 'Read', 'Read'); [IO.File]::WriteAllText('holding', ''); [Threading.Thread]::Sleep(-1)`,
    ),
  )
  await waitFor('the holder', () => machine.exists(`${DRIVE_C}/App/holding`), 60_000)
  await assert.rejects(write('C:\\App\\held', 'new'), /another program has it open/)
  holder.terminate()
  await holder.waitForExit()
  assert.equal(await machine.sh(`cd ${DRIVE_C}/App; cat held .farhand* 2>/dev/null || :`), 'old')
})

test('arguments, variables and exit codes are true', async () => {
  const text = `a "b" \\"c\\\\ é中 %PATH% ^&`
  const command = `[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); [Console]::Write('${text}' + $env:Path); [Environment]::Exit(-1073741819)`
  const path = `${world.link.facts!.environment.PATH};added`
  const { stdout, exitCode } = await world.processes.run(pwsh(command), { env: { path } })
  assert.deepEqual([stdout.toString(), exitCode], [text + path, 0xc0000005])
  await write('C:\\App\\tool.cmd', '@echo got %1\r\n')
  assert.equal(String((await world.processes.run(['C:\\App\\tool', 'x'])).stdout), 'got x\r\n')
  await assert.rejects(world.processes.run(['C:\\App\\tool', 'x&y']), { code: 'EINVAL' })
  await assert.rejects(world.processes.run(['tool'], { cwd: 'C:\\App' }), { code: 'ENOENT' })
})

test('a job outlives a cut, and Stop ends even a child whose parent has gone', async () => {
  const job = spawn(
    pwsh(
      `$null = [Diagnostics.Process]::Start('cmd', '/c start /b pwsh -Command [Threading.Thread]::Sleep(901000)'); [Threading.Thread]::Sleep(-1)`,
    ),
  )
  await waitFor('the orphan', () => running(/^\S*pwsh\S* +-Command \S+901000/).length, 60_000)
  machine.proxy.cut()
  await waitFor(
    'a second login',
    () => machine.loginCount() === 2 && world.link.state === 'connected',
    60_000,
  )
  assert.equal(await job.waitForExit(AbortSignal.timeout(500)), false)
  job.terminate()
  assert.deepEqual(await job.done, { exitCode: null, signal: 'SIGTERM' })
  await waitFor('the tree to end', () => running(/901000/).length === 0)
})

test('a command with no input has no pipe either, which ripgrep would search', async () => {
  const probe = `$k = Add-Type -PassThru -Name K -MemberDefinition '[DllImport("kernel32")] public static extern IntPtr GetStdHandle(int n); [DllImport("kernel32")] public static extern int GetFileType(IntPtr h);'; $k::GetFileType($k::GetStdHandle(-10)); [Console]::OpenStandardInput().ReadByte()`
  const [characterDevice, end] = [2, -1]
  assert.equal(
    String((await world.processes.run(pwsh(probe))).stdout),
    `${characterDevice}\r\n${end}\r\n`,
  )
})

test('piped streams are raw', async () => {
  const bytes = new Random().bytes(500_000)
  const copy =
    '[Console]::OpenStandardInput().CopyTo([Console]::OpenStandardOutput()); [Environment]::Exit(7)'
  const child = spawn(pwsh(copy), { stdin: 'pipe', stdout: 'pipe' })
  child.stdin!.end(bytes)
  assert((await buffer(child.stdout!)).equals(bytes))
  assert.equal((await child.done).exitCode, 7)
})

test("dsh's tools work in C:\\App", async () => {
  await write('C:\\App\\AGENTS.md', 'WINDOWS-RULE')
  await write('C:\\App\\.ignore', 'out\r\n')
  await write('C:\\App\\out\\a.ts', 'needle')
  const dsh = await createDsh({ machines: [machine] })
  await dsh.headless(
    async (agent) => {
      assert.match(agent.context, /WINDOWS-RULE/)
      assert.match(agent.context, /Your workspace is C:\\App /)
      assert.match(
        await agent.call('write', { file_path: 'src/a.ts', content: 'a needle\r\n' }),
        /Created/,
      )
      assert.match(await agent.call('read', { file_path: 'c:\\app\\SRC\\a.ts' }), /a needle/)
      assert.match(
        await agent.call('edit', {
          file_path: 'C:/App/src/a.ts',
          old_string: 'a ',
          new_string: 'the ',
        }),
        /updated/,
      )
      assert.match(
        await agent.call('str_replace_editor', { command: 'view', path: 'C:\\App\\src\\a.ts' }),
        /C:\\App\\src\\a.ts[^]*the needle/,
      )
      const found = 'Found 1 match\n\nsrc/a.ts\nLine 1: the needle'
      assert.equal(await agent.call('grep', { pattern: 'needle' }), found)
      assert.equal(await agent.call('grep', { pattern: 'needle', path: 'c:\\app\\src' }), found)
      assert.equal(
        await agent.call('glob', { pattern: 'win.ini', path: 'C:\\windows' }),
        'C:/windows/win.ini',
      )
      const command = '"$([Environment]::CurrentDirectory) é中"'
      assert.match(
        await agent.call('pwsh', { command, description: 'Look', workdir: 'src' }),
        /^C:\\App\\src é中/,
      )
    },
    { workspace: `${machine.name}:c:\\app`, env: { DSH_PERMISSION_MODE: 'danger-full-access' } },
  )
})

test('the doctor and exec work', async () => {
  const dsh = await createDsh({ machines: [machine] })
  const doctor = await dsh.farhand(['doctor', machine.name])
  assert.match(doctor.stdout, /Windows/, doctor.stderr)
  const { stdout, stderr } = await dsh.farhand(['exec', machine.name, '--', '"é $(6 * 7)"'])
  assert.match(stdout, /é 42/, stderr)
})

test('closing leaves nothing', async () => {
  await world.close()
  await waitFor('the keepers to end', () => running(/powershell|pwsh/).length === 0, 30_000)
  assert.equal(await machine.sh(`find ${DRIVE_C} -name 'farhand*'`), '')
})
