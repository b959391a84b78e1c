// The PowerShell dialect behind a real sshd. Files and commands are in the same-as-local table.
import assert from 'node:assert/strict'
import { buffer, text } from 'node:stream/consumers'
import { after, describe, test } from 'node:test'
import { powerShellDialect } from '../../../src/link/powershell/dialect.ts'
import { mkdir } from '../../../src/link/protocol/files.ts'
import { packagedScript } from '../../../src/packaged.ts'
import { spawnSearch } from '../../../src/world/search/ripgrep.ts'
import { waitFor } from '../../support/basics.ts'
import { startMachine } from '../../support/machine.ts'
import { fileNeeds } from '../../support/needs.ts'
import { POWERSHELL, POWERSHELL_LITTER, PWSH } from '../../support/powershell.ts'
import { Random } from '../../support/random.ts'
import { FULL_ACCESS, runScript, spawnScript, worldOn } from '../../support/world.ts'

fileNeeds('pwsh')

describe('under PowerShell', async () => {
  const options = { roundTripMs: 0, password: 'secret', mounts: { '/small': 'size=256k' } }
  const machine = await startMachine({ ...POWERSHELL, ...options })
  let questions = 0
  const world = worldOn(machine, {}, async () => (questions++, 'secret'))
  const running = (pattern: RegExp) =>
    machine.processes().filter(({ command }) => pattern.test(command))
  after(async () => {
    spawnScript(world, 'sleep 900')
    await waitFor('a command for close to end', () => running(/^sleep 900/).length)
    await world.close()
    await machine.assertClean(POWERSHELL_LITTER)
    await machine.stop()
  })

  test('the dialect is found in one login, with one question', async () => {
    assert.equal((await world.connect()).system.tools, 'powershell')
    assert.deepEqual([machine.loginCount(), questions], [1, 1])
  })

  test('any arguments, variables and input arrive unchanged', async () => {
    const random = new Random()
    const pieces = ['"', '\\', ' ', '\t', '\n', "'", 'a', '中', '%', '$x', '’']
    const word = () => Array.from({ length: random.int(0, 6) }, () => random.pick(pieces)).join('')
    const args = Array.from({ length: 500 }, word)
    const stdin = random.bytes(400_000)
    const script = 'printf "%s\\0" "$ODD" "$@"; cat'
    const { stdout } = await world.processes.run(['sh', '-c', script, 'sh', ...args], {
      stdin,
      env: { ODD: 'a=\n"’' },
    })
    assert(stdout.equals(Buffer.concat([Buffer.from(`a=\n"’\0${args.join('\0')}\0`), stdin])))
    assert.equal((await world.processes.run(['true'], { stdin })).exitCode, 0)
  })

  test('a command with no input has no pipe either, which ripgrep would search', async () => {
    const piped = spawnScript(world, 'test -c /dev/stdin', {
      stdio: { stdin: 'ignore', stdout: 'pipe', stderr: 'pipe' },
    })
    assert.equal((await runScript(world, 'test -c /dev/stdin && cat')).exitCode, 0)
    assert.equal((await piped.done).exitCode, 0)
  })

  test('output past the cap is a tail with no spill', async () => {
    const huge = spawnScript(world, 'yes | head -c 30000000; echo end')
    await huge.done
    const { text: tail, ...rest } = huge.collected.stdout!.readFrom(0)
    assert(tail === `${'y\n'.repeat(31_998)}end\n`)
    assert.deepEqual(rest, { lossy: true, nextOffset: 30_000_004 })
  })

  test('a full disk leaves the old file whole', async () => {
    await machine.write('/small/kept', 'old')
    const write = world.files.writeText(
      await world.files.resolve('/small/kept'),
      'x'.repeat(1e6),
      undefined,
      FULL_ACCESS,
    )
    await assert.rejects(write, /no space left/)
    assert.equal(await machine.sh('cat /small/kept; ls -A /small'), 'oldkept\n')
  })

  test('piped streams are raw, and a terminal is refused', async () => {
    const bytes = new Random().bytes(3_000_000)
    const stdio = { stdin: 'pipe', stdout: 'pipe', stderr: 'pipe' }
    const child = spawnScript(world, 'read -r x; printf $x >&2; touch heard; cat; exit 255', {
      stdio,
    })
    child.stdin!.write('short\n')
    await waitFor('a short message to arrive', () => machine.exists('heard'), 60_000)
    child.stdin!.end(bytes)
    const [stdout, stderr] = await Promise.all([buffer(child.stdout!), text(child.stderr!)])
    assert(stdout.equals(bytes))
    assert.deepEqual([stderr, (await child.done).exitCode], ['short', 255])
    const terminal = world.spawnTerminal({ argv: ['sh'], cwd: '/', rows: 5, cols: 5, graceMs: 100 })
    await assert.rejects(terminal, /needs a POSIX machine/)
  })

  test('a search can be stopped, and one that floods is cut off', async () => {
    const stop = new AbortController()
    const text =
      '$n = 0; while ($true) { [IO.File]::WriteAllText($file, $n++); [Threading.Thread]::Sleep(5) }'
    const running = world.processes.runScript(
      { text, variables: { file: '/srv/app/beat' } },
      stop.signal,
    )
    await waitFor('the script', () => machine.exists('beat'), 60_000)
    stop.abort()
    await assert.rejects(running, { name: 'AbortError' })
    await waitFor(
      'its end',
      async () => (await machine.exec('rm -f beat; sleep 0.2; test -e beat')).code,
    )

    await machine.sh(`yes ${'x'.repeat(999)} | head -c 40000000 >flood`)
    const stdio = {
      stdin: 'ignore',
      stdout: { maxBytes: 20e6 },
      stderr: { maxBytes: 999 },
    } as const
    const search = spawnSearch(world, ['--json', '--regexp=x'], { cwd: '/srv/app', stdio })
    assert.deepEqual(
      [(await search.done).exitCode, search.collected.stdout!.readFrom(0).lossy],
      [0, true],
    )
  })

  test('a request cut at any byte does nothing', async () => {
    const { lane, connection } = await world.link.line()
    const request = powerShellDialect.requests([{ ...mkdir('/srv/app/half'), id: 999 }], 0)
    const whole = request.lastIndexOf('.') + 1
    const cuts = Array.from(
      { length: whole + 1 },
      (_, cut) => `'${request.toString('latin1', 0, cut)}'`,
    )
    const common = 'src/link/powershell/common.ps1'
    const { stdout } = await world.processes.run([
      'pwsh',
      '-NoProfile',
      '-Command',
      `${packagedScript(common)}\n${cuts.join()} | ForEach-Object { [int] [bool] (Read-Request $_) }`,
    ])
    assert.equal(String(stdout), `${'0\n'.repeat(whole)}1\n`)
    connection.first.stdin.end(request.subarray(0, whole - 1))
    await lane.ended
    await world.connect()
    assert.equal(await machine.exists('half'), false)
  })

  test('an unknown operation fails as it does in sh', async () => {
    const unknown = { operation: 'nothing', args: {}, read: () => 'answered' }
    const error = { code: 'request-failed', message: /no operation nothing/ }
    await assert.rejects(world.link.call(unknown), error)
  })

  test('a job outlives a cut, with no repeat or gap, and the old lane is ended', async () => {
    const job = spawnScript(
      world,
      'n=0; until [ -e stop ]; do echo $((++n)); sleep 0.02; done; echo $n >count; exit 9',
    )
    await waitFor('output', () => job.collected.stdout!.readFrom(0).text)
    // The far side keeps its end open, as when the hub's network has gone.
    const sshd = running(/^sshd/).at(-1)!
    const [relay] = running(/pwsh -c iex/)
    await machine.sh(`kill -STOP ${sshd.pid}`)
    await world.link.reconnect()
    await waitFor(
      'the old relay to end',
      () => !running(/pwsh/).some(({ pid }) => pid === relay!.pid),
    )
    await machine.sh(`kill -CONT ${sshd.pid}; touch stop`)
    assert.equal((await job.done).exitCode, 9)
    assert.equal(job.collected.stdout!.readFrom(0).text, await machine.sh('seq $(cat count)'))
  })

  test('Stop ends the whole tree, even what ignores TERM', async () => {
    const child = spawnScript(
      world,
      `(trap '' TERM; sleep 801) & (trap '' TERM; setsid sleep 802) & wait`,
    )
    await waitFor('the tree', () => running(/^sleep 80/).length === 2)
    child.terminate()
    assert.deepEqual(await child.done, { exitCode: null, signal: 'SIGTERM' })
    await child.waitForExit()
    assert.deepEqual(running(/^sleep 80/), [])
  })

  test("a killed keeper's folder is removed by the next", async () => {
    const { stateDir } = world.link.facts!
    await machine.sh(`kill -9 ${running(/FARHAND_KEEPER/)[0]!.pid}`)
    await waitFor('a new keeper', () => world.link.facts!.stateDir !== stateDir, 60_000)
    assert.equal(await machine.exists(stateDir!), false)
    assert.equal((await runScript(world, 'echo fine')).stdout, 'fine\n')
  })
})

test('past the lease, the keeper ends the work and itself', async (t) => {
  const machine = await startMachine({ ...POWERSHELL, roundTripMs: 0 })
  const world = worldOn(machine, { leaseSeconds: 4 })
  t.after(() => world.close().then(() => machine.stop()))
  const job = spawnScript(world, `trap '' TERM; sleep 704`)
  await waitFor('the job', () => job.pid < 2 ** 22, 60_000)
  machine.proxy.refusing = true
  machine.proxy.cut()
  await machine.assertClean(POWERSHELL_LITTER)
  machine.proxy.refusing = false
  await world.link.reconnect()
  await assert.rejects(job.done, /longer than the lease/)
})

test('where PowerShell can start sh, sh takes over', async (t) => {
  const machine = await startMachine({ shell: PWSH })
  const world = worldOn(machine)
  t.after(() => world.close().then(() => machine.stop()))
  assert.equal((await world.connect()).system.tools, 'gnu')
  assert.deepEqual((await world.account()).loginFaults, [])
  const stdio = { stdin: 'pipe', stdout: 'pipe', stderr: 'pipe' }
  assert.equal(await text(spawnScript(world, 'echo piped', { stdio }).stdout!), 'piped\n')
})
