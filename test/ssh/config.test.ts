import assert from 'node:assert/strict'
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { forwardPort } from '../../src/ssh/forward.ts'
import { freePort, listenOnLoopback, mustRun, tempFolder } from '../support/basics.ts'
import { startMachine } from '../support/machine.ts'
import { makeKey } from '../support/sshd.ts'
import {
  configured,
  dial,
  dialFailure,
  finish,
  setEnv,
  SHELL,
  startAgent,
  wrapSsh,
} from './dialling.ts'

const machine = await startMachine({
  sshdConfig: 'AcceptEnv *\nTrustedUserCAKeys /run/machine/ca.pub\nBanner /etc/banner',
  setup: 'echo "Authorised use only" >/etc/banner',
})
after(() => machine.stop())

test("options for a person's login do not reach our channels", async (t) => {
  const taken = createServer()
  t.after(() => taken.close())
  const folder = tempFolder()
  const target = configured(
    machine,
    `IgnoreUnknown UseKeychain,SessionType,StdinNull,ForkAfterAuthentication
     RemoteCommand tmux attach
     RequestTTY force
     SessionType none
     StdinNull yes
     ForkAfterAuthentication yes
     PermitLocalCommand yes
     LocalCommand touch ${folder}/ran
     LocalForward ${await listenOnLoopback(taken)} 127.0.0.1:${machine.port}
     ExitOnForwardFailure yes
     ControlMaster auto
     ControlPersist yes
     ControlPath ${folder}/theirs
     EscapeChar ~
     VisualHostKey yes
     LogLevel DEBUG3
     UseKeychain yes`,
  )
  for (const multiplex of [true, false]) {
    const connection = await dial(t, { ...target, multiplex })
    const second = await connection.open(SHELL)
    for (const channel of [second, connection.first]) {
      assert.equal(await finish(channel, 'test -t 0 || cat <<END\n~.\nEND\n:'), '~.\n')
    }
  }
  assert(!existsSync(`${folder}/ran`))
  assert(!existsSync(`${folder}/theirs`))
})

test('a terminal passes the escape sequence on as text', async (t) => {
  for (const multiplex of [true, false]) {
    const connection = await dial(t, { ...machine.target, multiplex })
    const terminal = await connection.open({ ...SHELL, tty: true })
    assert.match(await finish(terminal, 'tty; tr . ! <<END\n~.\nEND\n:'), /dev\/pts[^]*~!/)
  }
})

test('globbed Include, Match and two jump hosts are all honoured', async (t) => {
  const folder = tempFolder()
  const block = readFileSync(machine.sshConfig, 'utf8').replace('Host devbox', 'Host hop1 hop2 far')
  writeFileSync(join(folder, 'a.conf'), 'Match originalhost far\n ProxyJump hop1,hop2\n')
  writeFileSync(join(folder, 'b.conf'), block)
  const logins = machine.loginCount()
  const target = configured(machine, `Host *\n SendEnv LANG\n Include ${folder}/*.conf`, {
    login: 'far',
  })
  const connection = await dial(t, target)
  assert.equal(await finish(await connection.open(SHELL), 'uname -n'), 'devbox\n')
  assert.equal(machine.loginCount() - logins, 3)
})

test('a certificate logs in with a key that the server does not list', async (t) => {
  const folder = tempFolder()
  await Promise.all([makeKey(`${folder}/ca`), makeKey(`${folder}/id`)])
  copyFileSync(`${folder}/ca.pub`, join(machine.folder, 'sshd/ca.pub'))
  await mustRun(['ssh-keygen', '-s', `${folder}/ca`, '-I', 'me', '-n', 'dev', `${folder}/id.pub`])
  await dial(
    t,
    configured(
      machine,
      `IdentityFile ${folder}/id\nPubkeyAcceptedKeyTypes ssh-ed25519-cert-v01@openssh.com`,
    ),
  )
  assert.match(machine.sshdLog(), /Accepted publickey .* ED25519-CERT/)
})

test('the agent is forwarded on every channel of every connection, only if asked', async (t) => {
  await startAgent(t)
  await mustRun(['ssh-add', join(machine.folder, 'key')])
  const list = 'ssh-add -l 2>&1'

  for (let round = 0; round < 2; round++) {
    const connection = await dial(
      t,
      configured(machine, 'ForwardAgent yes\nIdentityAgent SSH_AUTH_SOCK'),
    )
    assert.match(await finish(await connection.open(SHELL), list), /ED25519/)
    assert.match(await finish(connection.first, list), /ED25519/)
  }
  const plain = await dial(t, configured(machine, 'IdentityAgent SSH_AUTH_SOCK'))
  assert.match(await finish(await plain.open(SHELL), list), /Could not open a connection/)
})

test("SendEnv sends nothing of the hub's, while SetEnv and a proxy's environment hold", async (t) => {
  setEnv(t, { HUB_SECRET: 'hub-secret', LC_PAPER: 'hub-locale', HUB_PORT: String(machine.port) })
  const target = configured(
    machine,
    `SendEnv *
     SetEnv CHOSEN=on-purpose
     ProxyCommand sh -c 'exec ssh -F ${machine.sshConfig} -W 127.0.0.1:$HUB_PORT devbox'`,
  )
  const plain = await mustRun(['ssh', ...target.sshArgs, 'devbox', '/usr/bin/env'])
  assert.match(plain.stdout, /hub-secret/)
  for (const multiplex of [true, false]) {
    const connection = await dial(t, { ...target, multiplex })
    for (const channel of [await connection.open(SHELL), connection.first]) {
      const environment = await finish(channel, 'env')
      assert.match(environment, /CHOSEN=on-purpose/)
      assert.doesNotMatch(environment, /hub-|ASKPASS/)
    }
  }
})

test('SendEnv is also taken back from a config that Include cannot name', async (t) => {
  setEnv(t, { HUB_SECRET: 'hub-secret' })
  for (const name of ['张三 back\\123slash', 'a [glob]']) {
    const file = join(tempFolder(), name)
    writeFileSync(file, `SendEnv HUB_*\n${readFileSync(machine.sshConfig, 'utf8').trimEnd()}`)
    const { first } = await dial(t, { ...machine.target, sshArgs: ['-F', file] })
    assert.equal(await finish(first, 'echo "[$HUB_SECRET]"'), '[]\n')
  }
})

test('a slow proxy is waited for, up to the deadline', async (t) => {
  const proxy = (seconds) =>
    `ProxyCommand sh -c 'sleep ${seconds}; exec ssh -F ${machine.sshConfig} -W %h:%p devbox'`
  const error = await dialFailure(configured(machine, proxy(600), { connectTimeoutSeconds: 1 }))
  assert.equal(error.code, 'no-answer')
  assert.match(error.message, /devbox did not answer within 1 s.*connectTimeoutSeconds/)
  await dial(t, configured(machine, proxy(1.5)))
})

test('each fault gets its own kind, and only network faults are worth retrying', async (t) => {
  const folder = tempFolder()
  await makeKey(`${folder}/other`)
  const cases = [
    ['Prot 22', 'bad-config', false, /line 1: Bad configuration option: prot/],
    ['ProxyCommand no-such-proxy %h', 'bad-config', false, /no-such-proxy/],
    ['Ciphers 3des-cbc', 'bad-config', false, /no matching cipher/],
    // The resolver rejects an empty label without asking anyone.
    ['HostName no..host', 'unknown-host', true, /no\.\.host/],
    [`Port ${await freePort()}`, 'unreachable', true, /Connection refused/],
    ['User nobody-here', 'refused-login', false, /Permission denied \(publickey\)/],
  ]
  for (const [line, kind, retryable, pattern] of cases) {
    const error = await dialFailure(configured(machine, `${line}\nLogLevel QUIET`))
    assert.deepEqual([error.code, error.retryable], [kind, retryable], error.message)
    assert.match(error.message, pattern)
    assert.match(error.message, /devbox/)
  }
  const missing = await dialFailure({ ...machine.target, sshArgs: ['-F', `${folder}/absent`] })
  assert.match(missing.message, /absent: No such file/)
  setEnv(t, { PATH: folder })
  assert.equal((await dialFailure(machine.target)).code, 'no-ssh')
})

test('a long temp folder, home and alias still leave room for the socket', async (t) => {
  const long = join(tempFolder(), `with space %h ${'x'.repeat(120)}`)
  mkdirSync(long)
  const login = 'a'.repeat(200)
  const block = readFileSync(machine.sshConfig, 'utf8').replace('devbox', login)
  const target = configured(machine, block, { login })
  setEnv(t, { TMPDIR: long, HOME: long })
  const logins = machine.loginCount()
  assert.equal(await finish(await (await dial(t, target)).open(SHELL), 'echo hi'), 'hi\n')
  assert.equal(machine.loginCount() - logins, 1)
})

test('without multiplexing, an ssh that rejects control options works', async (t) => {
  wrapSsh(t, `case "$*" in *Control*|*' -S '*|*' -O '*) exit 255;; esac; exec "$ssh" "$@"`)
  const connection = await dial(t, { ...machine.target, multiplex: false })
  assert.equal(await finish(await connection.open(SHELL), 'echo hi'), 'hi\n')
  const to = { host: '127.0.0.1', port: machine.port }
  assert(await forwardPort(connection, { flag: '-L', port: await freePort(), to }))
})
