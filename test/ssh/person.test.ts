import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { AskpassServer } from '../../src/ssh/askpass-server.ts'
import { SshConnection } from '../../src/ssh/connection.ts'
import { promptKind } from '../../src/ssh/interview.ts'
import { run, tempFolder, waitFor } from '../support/basics.ts'
import { startMachine } from '../support/machine.ts'
import { makeKey } from '../support/sshd.ts'
import { answering, configured, dial, dialFailure, failure, finish, SHELL } from './dialling.ts'

const PASSWORD = `pä$s "w'ord\\ %s`
const [keyed, passworded, coded] = await Promise.all([
  startMachine(),
  startMachine({ password: PASSWORD, sshdConfig: 'MaxSessions 1' }),
  startMachine({
    sshdConfig:
      'UsePAM yes\nKbdInteractiveAuthentication yes\nChallengeResponseAuthentication yes\nAuthenticationMethods publickey,keyboard-interactive\nMaxSessions 1',
    programs: { 'check-code': '#!/bin/sh\n[ "$(/usr/bin/tr -d "\\0")" = 123456 ]' },
    setup: `printf '%s\\n' 'auth optional pam_echo.so Verification code' \\
      'auth requisite pam_exec.so quiet expose_authtok /usr/bin/check-code' 'auth required pam_permit.so' \\
      'account required pam_permit.so' 'session required pam_permit.so' >/etc/pam.d/sshd`,
  }),
])
after(() => Promise.all([keyed, passworded, coded].map((machine) => machine.stop())))

const failedPasswords = () => passworded.sshdLog().match(/^Failed (password|none)/gm)?.length ?? 0

function knowing(hosts, changes, lines = '') {
  const file = join(tempFolder(), 'known_hosts')
  writeFileSync(file, hosts)
  return { file, target: configured(keyed, `UserKnownHostsFile ${file}\n${lines}`, changes) }
}

test('a password is asked once, however many logins the channels take', async (t) => {
  for (const multiplex of [true, false]) {
    const asker = answering(PASSWORD)
    const connection = await dial(t, { ...passworded.target, id: 'id', multiplex }, asker)
    const channels = await Promise.all([connection.open(SHELL), connection.open(SHELL)])
    for (const channel of channels) assert.doesNotMatch(await finish(channel, 'env'), /ord/)
    const [{ verdict, ...question }, ...more] = asker.questions
    const prompt = "dev@127.0.0.1's password: "
    const place = ['127.0.0.1', String(passworded.port), 'dev', '']
    assert.deepEqual(
      [question, await verdict, more],
      [
        { machineId: 'id', machine: 'devbox', place, kind: 'password', prompt, attempt: 1 },
        'accepted',
        [],
      ],
    )
  }
})

test('a mistyped password is asked again, and the deadline waits for a slow person', async (t) => {
  const attempts = []
  await dial(t, { ...passworded.target, connectTimeoutSeconds: 4 }, async ({ attempt }) => {
    attempts.push(attempt)
    return attempt === 1 ? 'typo' : sleep(4200, PASSWORD)
  })
  assert.deepEqual(attempts, [1, 2])
})

test('wrong passwords are named as the cause, and each is known to be refused', async () => {
  for (const prompts of [3, 1]) {
    const asker = answering('a', 'b', 'c')
    const target = configured(passworded, `NumberOfPasswordPrompts ${prompts}`)
    const error = await dialFailure(target, asker)
    assert.deepEqual([error.code, error.needsPerson], ['wrong-answer', true])
    assert.match(error.message, /asked for a password and did not accept/)
    assert.deepEqual(await asker.verdicts(), Array(prompts).fill('refused'))
  }
})

test('with no answer, no password is tried', async () => {
  const before = failedPasswords()
  const nobody = await dialFailure(passworded.target)
  assert.deepEqual([nobody.code, nobody.retryable], ['needs-person', false])
  assert.match(nobody.message, /devbox needs a password and nobody gave one.*ssh-copy-id/)
  assert.equal((await dialFailure(passworded.target, answering())).code, 'needs-person')
  assert.equal(failedPasswords(), before)
})

test('a remembered password that stops working is tried once only', async (t) => {
  const machine = await startMachine({ password: 'old' })
  t.after(() => machine.stop())
  const connection = await dial(t, { ...machine.target, multiplex: false }, answering('old'))
  await machine.sh('echo dev:new | chpasswd --crypt-method SHA512', { root: true })
  const errors = await Promise.all(
    Array.from({ length: 20 }, () => failure(connection.open(SHELL))),
  )
  assert(errors.every(({ code }) => code === 'no-channel'))
  assert.equal(machine.sshdLog().match(/^Failed password/gm).length, 1)
})

test('abandoning a dial withdraws its question', async () => {
  const abandon = new AbortController()
  let withdrawn: AbortSignal | undefined
  const asker = (_question, signal) => {
    withdrawn = signal
    abandon.abort(new Error('stopped'))
    return once(signal, 'abort').then(() => undefined)
  }
  const start = { ...SHELL, signal: abandon.signal }
  await assert.rejects(SshConnection.dial(passworded.target, start, asker), /stopped/)
  assert(withdrawn?.aborted)
})

test('a one-time code is never repeated, nor a second login tried', async (t) => {
  const asker = answering('123456')
  const connection = await dial(t, coded.target, asker)
  const error = await failure(connection.open(SHELL))
  assert.equal(error.code, 'no-channel')
  assert.match(error.message, /MaxSessions/)
  assert.deepEqual(asker.kinds(), ['code'])
  assert.equal(coded.sshdLog().match(/^Connection from/gm).length, 1)
  assert.equal(await finish(connection.first, 'echo alive'), 'alive\n')
})

test("with multiplex off, the user's own master spares the person", async (t) => {
  const folder = tempFolder()
  writeFileSync(`${folder}/askpass`, `#!/bin/sh\necho 123456\n`, { mode: 0o755 })
  const target = configured(coded, `ControlPath ${folder}/theirs`, { multiplex: false })
  const master = spawn('ssh', [...target.sshArgs, '-MN', 'devbox'], {
    env: { ...process.env, SSH_ASKPASS: `${folder}/askpass`, SSH_ASKPASS_REQUIRE: 'force' },
    stdio: 'ignore',
  })
  t.after(() => master.kill())
  await waitFor('their master', () => existsSync(`${folder}/theirs`))
  const connection = await dial(t, target)
  assert.equal(await finish(connection.first, 'echo hi'), 'hi\n')
  await connection.close()
  assert.equal((await run(['ssh', ...target.sshArgs, '-O', 'check', 'devbox'])).code, 0)
})

test('a locked key is asked about once, or passed over for one that works', async (t) => {
  const key = join(tempFolder(), 'locked')
  appendFileSync(
    join(keyed.folder, 'sshd/authorized_keys'),
    `${await makeKey(key, 'open sesame')}\n`,
  )
  const config = readFileSync(keyed.sshConfig, 'utf8').replace(
    /IdentityFile .*/,
    `IdentityFile ${key}`,
  )
  writeFileSync(`${key}.config`, config)
  const target = { ...keyed.target, sshArgs: ['-F', `${key}.config`], multiplex: false }

  const asker = answering('open sesame')
  await (await dial(t, target, asker)).open(SHELL)
  assert.deepEqual(asker.kinds(), ['passphrase'])
  assert.match((await dialFailure(target)).message, /passphrase and nobody gave one.*ssh-add/)
  await dial(t, configured(keyed, `IdentityFile ${key}`))
})

test('a first-seen host key follows the policy', async (t) => {
  const asked = knowing('', { hostKeyPolicy: 'ask' })
  for (const asker of [undefined, answering('no')]) {
    assert.equal((await dialFailure(asked.target, asker)).code, 'host-key-unknown')
  }
  const strict = knowing('', { hostKeyPolicy: 'strict' }, 'StrictHostKeyChecking no')
  const stricter = knowing('', { hostKeyPolicy: 'ask' }, 'StrictHostKeyChecking yes')
  for (const { target } of [strict, stricter]) {
    assert.equal((await dialFailure(target, answering('yes'))).code, 'host-key-unknown')
  }
  for (const { file } of [asked, strict, stricter]) assert.equal(readFileSync(file, 'utf8'), '')

  const asker = answering(' Yes')
  await dial(t, asked.target, asker)
  assert.deepEqual(asker.kinds(), ['host-key'])
  assert.match(asker.questions[0].prompt, /fingerprint is:? SHA256:/)
  const trusting = knowing('', { hostKeyPolicy: 'accept-new' })
  await dial(t, trusting.target)
  for (const { file } of [asked, trusting]) assert.match(readFileSync(file, 'utf8'), /ssh-ed25519/)
})

test('a changed host key is refused under every policy and configuration', async () => {
  const other = `[127.0.0.1]:${keyed.port} ${await makeKey(join(tempFolder(), 'other'))}\n`
  for (const hostKeyPolicy of ['ask', 'accept-new', 'strict']) {
    const { target, file } = knowing(other, { hostKeyPolicy }, 'StrictHostKeyChecking no')
    const error = await dialFailure(target, answering('yes'))
    assert.deepEqual([error.code, error.retryable], ['host-key-changed', false])
    assert(error.message.includes(`${file}:1`), error.message)
  }
})

test("a jump host's key and password go through the same rules", async (t) => {
  const hosts = join(tempFolder(), 'known_hosts')
  const jump = readFileSync(passworded.sshConfig, 'utf8').replace(
    'Host devbox',
    `Host hop\nUserKnownHostsFile ${hosts}`,
  )
  const target = configured(keyed, `${jump}\nHost devbox\nProxyJump hop`)
  assert.equal((await dialFailure(target, answering('yes'))).code, 'host-key-unknown')
  const asker = answering('yes', PASSWORD)
  await dial(t, { ...target, hostKeyPolicy: 'ask' }, asker)
  assert.deepEqual(asker.kinds(), ['host-key', 'password'])

  writeFileSync(hosts, `[127.0.0.1]:${passworded.port} ${await makeKey(`${hosts}.other`)}\n`)
  assert.equal((await dialFailure(target, answering(PASSWORD))).code, 'host-key-changed')
})

test("a server cannot pass its prompt off as one of ssh's own", () => {
  assert.equal(promptKind("(dev@host) Enter passphrase for key '/home/me/.ssh/id': "), 'code')
  assert.equal(promptKind('(dev@host) The authenticity of host x (yes/no)? '), 'code')
  assert.equal(promptKind('(dev@host) One-time password (OATH): '), 'code')
  assert.equal(promptKind('(coder@token.example) Password: '), 'password')
  assert.equal(promptKind("coder@otp.example's password: "), 'password')
})

test("the Windows hub's askpass, which is Node itself, satisfies a real ssh", async (t) => {
  const server = new AskpassServer(tempFolder())
  await server.listen()
  t.after(() => server.close())
  const prompts = []
  const answer = async (prompt) => (prompts.push(prompt), prompts.length === 1 ? 'yes' : PASSWORD)
  const env = { ...process.env, ...server.route(answer, t.signal, 'win32') }
  const { sshArgs } = configured(passworded, `UserKnownHostsFile ${tempFolder()}/none`)
  const { stdout } = await run(['ssh', ...sshArgs, 'devbox', 'echo in'], { env })
  assert.equal(stdout, 'in\n')
  assert.match(prompts[0], /^The authenticity of host[^]*\(yes\/no/)
  assert.equal(prompts[1], "dev@127.0.0.1's password: ")
  assert.equal((await run([process.execPath, '-p', '"a proxy"'], { env })).stdout, 'a proxy\n')
})
