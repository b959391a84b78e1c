import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { buffer, text } from 'node:stream/consumers'
import { after, test } from 'node:test'
import { socketBase } from '../../src/ssh/scratch.ts'
import { CHECKOUT, tempFolder, waitFor } from '../support/basics.ts'
import { startMachine } from '../support/machine.ts'
import {
  configured,
  dial,
  dialFailure,
  failure,
  finish,
  processesNaming,
  setEnv,
  SHELL,
} from './dialling.ts'

const machine = await startMachine({ roundTripMs: 0, sshdConfig: 'MaxSessions 2' })
after(() => machine.stop())

async function withBashrc(t, script) {
  await machine.write('/home/dev/.bashrc', script)
  t.after(() => machine.sh('rm ~/.bashrc'))
}

test('start-up noise is dropped, and what follows the marker is exact', async (t) => {
  await withBashrc(t, 'head -c 300000 /dev/urandom; printf "no newline READ"')
  const bytes = randomBytes(3 << 20)
  const start = { command: 'printf REA; sleep 0.1; printf DY; cat', input: bytes, marker: 'READY' }
  const connection = await dial(t, machine.target)
  const channel = await connection.open(start)
  channel.stdin.end()
  assert((await buffer(channel.stdout)).equals(bytes))
  await channel.closed
})

test('a start-up file that hangs, starts another shell or exits is named', async (t) => {
  const target = { ...machine.target, connectTimeoutSeconds: 3 }
  for (const script of ['echo "Update? [y/n]"; read a; read b', 'echo hello; exec fish']) {
    await machine.write('/home/dev/.bashrc', script)
    const error = await dialFailure(target)
    assert.deepEqual([error.code, error.retryable], ['shell-hangs', false])
    assert.match(error.message, /devbox.*printed "(Update|hello).*\.bashrc/)
  }
  await withBashrc(t, 'printf "\\033[31mPermission denied (publickey)\\n" >&2; exit 3')
  const error = await dialFailure(machine.target)
  assert.equal(error.code, 'shell-exited')
  assert.match(error.message, /status 3.*"Permission denied \(publickey\)"/)
})

test("stderr is whole when read, bounded when not, and holds none of ssh's own words", async (t) => {
  for (const multiplex of [true, false]) {
    const connection = await dial(t, { ...machine.target, multiplex })
    const read = await connection.open(SHELL)
    const stderr = buffer(read.stderr)
    await finish(read, 'head -c 3000000 /dev/zero >&2')
    assert.equal((await stderr).length, 3_000_000)
    const { first } = connection
    assert.equal(await finish(first, 'head -c 20000000 /dev/zero >&2; echo done'), 'done\n')
    assert(first.stderr.readableLength + first.stderr.writableLength < 400_000)
  }
})

test('channels share one login up to the cap, and log in on purpose past it', async (t) => {
  const before = machine.loginCount()
  const connection = await dial(t, machine.target)
  const shared = await connection.open(SHELL)
  assert.equal(machine.loginCount() - before, 1)
  const extra = await connection.open(SHELL)
  assert.equal(machine.loginCount() - before, 2)
  for (const channel of [extra, shared, connection.first]) {
    assert.equal(await finish(channel, 'echo hi'), 'hi\n')
  }
})

test('a cut link ends every channel', async (t) => {
  const connection = await dial(t, machine.target)
  const channels = [connection.first, await connection.open(SHELL)]
  machine.proxy.cut()
  await Promise.all(channels.flatMap((channel) => [text(channel.stdout), channel.closed]))
})

test('over a stalled link, an open times out and closing is prompt and leaves nothing', async (t) => {
  const temp = tempFolder()
  setEnv(t, { TMPDIR: temp })
  const target = { ...machine.target }
  const connection = await dial(t, target)
  const second = await connection.open(SHELL)
  machine.proxy.stall()
  t.after(() => machine.proxy.resume())
  second.close()
  await second.closed
  target.connectTimeoutSeconds = 1
  assert((await failure(connection.open(SHELL))).retryable)
  target.connectTimeoutSeconds = 600
  const pending = failure(connection.open(SHELL))
  await connection.close()
  assert.match((await pending).message, /has closed/)
  assert.deepEqual([...readdirSync(temp), ...processesNaming(temp)], [])
})

test('a proxy that leaves a process holding stderr delays nothing', async (t) => {
  const pidFile = `${tempFolder()}/holder`
  const holder = `setsid sleep 3600 </dev/null >/dev/null & echo $! >${pidFile}`
  const proxy = `ProxyCommand sh -c '${holder}; exec ssh -F ${machine.sshConfig} -W %h:%p devbox'`
  const { first } = await dial(t, configured(machine, proxy, { multiplex: false }))
  const pid = Number(readFileSync(pidFile, 'utf8'))
  t.after(() => process.kill(pid))
  let closed = false
  void Promise.all([first.closed, text(first.stderr)]).then(() => (closed = true))
  await finish(first, ':')
  await waitFor('the channel to close', () => closed)
  assert.match(readlinkSync(`/proc/${pid}/fd/2`), /^(socket|pipe):/)
})

test('a hub that is killed over a dead link leaves no ssh and no socket', async (t) => {
  const temp = tempFolder()
  const script = `
    import { SshConnection } from './src/ssh/connection.ts'
    const [target, start] = JSON.parse(process.env.CASE)
    for (const multiplex of [true, false]) {
      const connection = await SshConnection.dial({ ...target, multiplex }, start)
      await connection.open({ ...start, tty: true })
    }
    console.log('up')`
  const hub = spawn(process.execPath, ['--input-type=module', '-e', script], {
    cwd: CHECKOUT,
    env: { ...process.env, TMPDIR: temp, CASE: JSON.stringify([machine.target, SHELL]) },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  await once(hub.stdout, 'data')
  assert(processesNaming(temp).filter((command) => /^(\S*\/)?ssh\b/.test(command)).length >= 4)
  machine.proxy.stall()
  t.after(() => machine.proxy.resume())
  hub.kill('SIGKILL')
  await waitFor('the clean-up', () => readdirSync(temp).length + processesNaming(temp).length === 0)
})

test("a socket's path fits macOS's 103 bytes, with the 17 that ssh adds", () => {
  const macTemp = '/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T'
  assert.equal(socketBase(macTemp), macTemp)
  for (let length = 1; length < 120; length++) {
    const base = socketBase(`/${'x'.repeat(length)}`)
    assert(`${base}/farhand-XXXXXX/master`.length + 17 <= 103)
  }
})
