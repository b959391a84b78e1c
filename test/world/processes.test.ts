import assert from 'node:assert/strict'
import { buffer, text } from 'node:stream/consumers'
import { after, before, describe, test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import type { World } from '../../src/world/world.ts'
import { waitFor } from '../support/basics.ts'
import { startMachine, type TestMachine } from '../support/machine.ts'
import { FLAVOURS, type MachineOptions } from '../support/machine-options.ts'
import { Random } from '../support/random.ts'
import { runScript, spawnScript, worldOn } from '../support/world.ts'

const MACHINES: Record<string, MachineOptions> = {
  'one session': FLAVOURS['one session'],
  busybox: FLAVOURS.busybox,
  // As on macOS: sh is bash, and job control stands in for setsid.
  'no setsid': { hide: ['setsid'], setup: 'ln -sf bash /bin/sh' },
}
const PIPES = { stdio: { stdin: 'pipe', stdout: 'pipe', stderr: 'pipe' } }

for (const [name, options] of Object.entries(MACHINES)) {
  describe(`processes, ${name}`, () => {
    let machine: TestMachine
    let world: World
    const running = (pattern: RegExp) =>
      machine.processes().filter(({ command }) => pattern.test(command))

    before(async () => {
      machine = await startMachine(options)
      world = worldOn(machine, { env: { FROM_SETTINGS: 'yes' } })
    })
    after(async () => {
      spawnScript(world, 'sleep 900')
      await waitFor('a command for close to end', () => running(/^sleep 900/).length)
      await world.close()
      await machine.assertClean()
      await machine.stop()
    })

    test('exit codes and signals are true, and the streams stay apart', async () => {
      assert.deepEqual(
        await runScript(world, 'echo out; echo err >/dev/stderr; echo more >/dev/stderr; exit 255'),
        {
          exitCode: 255,
          signal: null,
          stdout: 'out\n',
          stderr: 'err\nmore\n',
        },
      )
      assert.equal((await runScript(world, 'exit 143')).exitCode, 143)
      // Only our own signals are promised: with job control, bash keeps quiet about the others.
      const killed = await runScript(world, 'kill -9 $$')
      assert.equal(killed.signal ?? killed.exitCode, name === 'no setsid' ? 137 : 'SIGKILL')
    })

    test('a command has its real PID, default signals, and no descriptor of ours', async () => {
      const child = spawnScript(
        world,
        'echo $$; grep SigIgn /proc/self/status; ls /proc/$$/fd; umask',
      )
      await child.done
      const expected = `${child.pid}\nSigIgn:\t0000000000000000\n0\n1\n2\n0022\n`
      assert.equal(child.collected.stdout!.readFrom(0).text, expected)
    })

    test('the environment is the account’s, with what was asked for and nothing of the hub or lane', async () => {
      process.env.HUB_ONLY = 'leak'
      const env = { ODD: "a'\n$b", 'not-a-name': '1', real: 'mine', LOGNAME: undefined }
      const { stdout } = await world.processes.run(['env'], { env })
      for (const line of [
        "ODD=a'\n$b",
        'not-a-name=1',
        'real=mine',
        'FROM_SETTINGS=yes',
        'HOME=/home/dev',
      ]) {
        assert(stdout.includes(`${line}\n`), line)
      }
      assert.doesNotMatch(stdout.toString(), /^(HUB_ONLY|LOGNAME|LC_ALL|TZ|mark)=/m)
    })

    test('any bytes go in and come out', async () => {
      const stdin = new Random().bytes(400_000)
      assert((await world.processes.run(['cat'], { stdin })).stdout.equals(stdin))
      assert.equal((await world.processes.run(['true'], { stdin })).exitCode, 0)
    })

    test('a missing program or folder is a failed start', async () => {
      await assert.rejects(world.processes.run(['no-such']), { code: 'ENOENT' })
      await assert.rejects(world.processes.run(['/etc/passwd']), { code: 'EACCES' })
      await assert.rejects(
        world.processes.run(['true'], { cwd: '/none' }),
        /folder \/none is missing/,
      )
      await assert.rejects(spawnScript(world, '', { ...PIPES, argv: ['no-such'] }).done, {
        code: 'ENOENT',
      })
      assert.match(await world.processes.resolveExecutable('sh'), /^\/.*\/sh$/)
      await assert.rejects(world.processes.resolveExecutable('no-such'), /not found on PATH/)
    })

    test('overflow is a tail, with the whole in a file up to the cap', async () => {
      const spilled = spawnScript(world, 'seq 100000')
      const huge = spawnScript(world, 'yes | head -c 60000000; echo end')
      await Promise.all([spilled.done, huge.done])
      const read = spilled.collected.stdout!.readFrom(0)
      assert.deepEqual(
        [read.lossy, read.text.length, read.text.slice(-7)],
        [true, 64_000, '100000\n'],
      )
      assert.equal(await machine.read(read.spillPath!), await machine.sh('seq 100000'))
      const { text: tail, ...rest } = huge.collected.stdout!.readFrom(0)
      assert(tail === `${'y\n'.repeat(31_998)}end\n`, tail.slice(-20))
      assert.deepEqual(rest, { lossy: true, nextOffset: 60_000_004 })
    })

    test('Stop ends the whole tree, even what ignores TERM or left the group', async () => {
      const stop = new AbortController()
      const script = `(trap '' TERM; sleep 801) & set -m; (trap '' TERM; sleep 802) & echo up; wait`
      const child = spawnScript(world, script, { signal: stop.signal })
      await waitFor('the tree', () => running(/^sleep 80/).length === 2)
      await waitFor('live output', async () => {
        await world.processes.refreshOutput()
        return child.collected.stdout!.readFrom(0).text === 'up\n'
      })
      stop.abort()
      assert.deepEqual(await child.done, { exitCode: null, signal: 'SIGTERM' })
      assert.equal(await child.waitForExit(), true)
      assert.deepEqual(running(/^sleep 80/), [])
    })

    test('a child that keeps the pipes does not keep the caller', async () => {
      const child = spawnScript(world, 'sleep 803 & echo left')
      assert.equal((await child.done).exitCode, 0)
      assert.equal(child.collected.stdout!.readFrom(0).text, 'left\n')
      assert.equal(await child.waitForExit(AbortSignal.timeout(50)), false)
      child.terminate()
      await child.waitForExit()
      assert.deepEqual(running(/^sleep 803/), [])
    })

    test('piped streams are raw, with the true exit code', async () => {
      const bytes = new Random().bytes(3_000_000)
      const child = spawnScript(world, 'cat; printf "no newline" >&2; exit 255', PIPES)
      child.stdin!.end(bytes)
      const [stdout, stderr] = await Promise.all([buffer(child.stdout!), text(child.stderr!)])
      assert(stdout.equals(bytes))
      assert.deepEqual([stderr, await child.done], ['no newline', { exitCode: 255, signal: null }])

      const slow = spawnScript(world, 'head -c 1000000 /dev/zero', PIPES)
      let received = 0
      for await (const chunk of slow.stdout!) received += await setTimeout(20, chunk.length)
      assert.equal(received, 1_000_000)

      const stopped = spawnScript(world, 'sleep 804', PIPES)
      await waitFor('the piped command', () => running(/^sleep 804/).length)
      stopped.terminate()
      assert.deepEqual(await stopped.done, { exitCode: null, signal: 'SIGTERM' })
    })

    test('a terminal has a size, a foreground group and signals, and leaves nothing', async () => {
      const argv = ['/bin/bash', '--noprofile', '--norc', '-i']
      const env = { HISTFILE: '', PROMPT_COMMAND: 'PS1="ready> "', WIDE: `é${'x'.repeat(9000)}` }
      const terminal = await world.spawnTerminal({
        argv,
        cwd: '/srv/app',
        env,
        rows: 11,
        cols: 77,
        graceMs: 300,
      })
      let screen = ''
      terminal.output.on('data', (chunk) => (screen += chunk))
      const shows = (wanted: string) =>
        waitFor(wanted, () => screen.includes(wanted)).catch(() =>
          assert.fail(JSON.stringify(screen)),
        )
      await shows('ready> ')
      await terminal.write('stty size; echo "$PWD ${WIDE%%x*}$((6 * 7))"\r')
      await shows('11 77\r\n/srv/app é42\r\n')
      await terminal.resize(100, 30)
      await terminal.write('stty size; sleep 805 & cat\r')
      await shows('30 100')
      const cat = await waitFor('cat', () => running(/^cat$/)[0])
      await waitFor(
        'cat in front',
        async () => (await terminal.inspectForeground())?.processGroupId === cat.pid,
      )
      assert.equal(await terminal.signalForeground('SIGINT'), cat.pid)
      await waitFor(
        'the shell in front',
        async () => (await terminal.inspectForeground())?.processGroupId === terminal.pid,
      )
      await assert.rejects(terminal.signalForeground('SIGKILL'), /refusing/)
      await terminal.write('exit 7\r')
      assert.deepEqual(await terminal.done, { exitCode: 7, signal: null })
      await terminal.terminate()
      assert.deepEqual(running(/^sleep 805|--norc/), [])
    })
  })
}
