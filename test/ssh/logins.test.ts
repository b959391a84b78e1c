// Ways of logging in that bastions, clusters and company networks have.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { after, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { splitAddress } from '../../src/machines/address.ts'
import { parseMachineSettings } from '../../src/machines/machine.ts'
import { resolveSshConfig } from '../../src/ssh/config.ts'
import { waitFor } from '../support/basics.ts'
import { startMachine } from '../support/machine.ts'
import { runScript, worldOn } from '../support/world.ts'
import { answering, configured, dial, dialFailure, finish, wrapSsh } from './dialling.ts'

const LINK = 'https://sso.example/a/1234'
const DOMAIN_USER = 'al@corp.example'
const machine = await startMachine({
  password: 'pw',
  sshdConfig: `UsePAM yes
    Banner /etc/banner
    Match User waits
      AuthorizedKeysCommand /usr/bin/signed-in
      AuthorizedKeysCommandUser root
    Match User dev
      ForceCommand /usr/bin/wrapper`,
  programs: {
    'signed-in':
      '#!/bin/sh\nuntil [ -s /run/machine/signed-in ]; do sleep 0.1; done; cat /run/machine/signed-in',
    wrapper: '#!/bin/sh\n. /srv/app/ending',
  },
  setup: `echo 'To sign in, visit ${LINK}' >/etc/banner
    for name in waits expired ${DOMAIN_USER}; do
      useradd --badname "$name"; echo "$name:pw" | chpasswd --crypt-method SHA512
    done
    chage --lastday 0 expired
    printf '%s\\n' 'auth required pam_unix.so nodelay' 'account required pam_unix.so' \\
      'session required pam_permit.so' >/etc/pam.d/sshd`,
})
after(() => machine.stop())

/** Somebody who leaves a sign-in link showing for as long as we ask. */
function watching() {
  const shown = []
  const asker = async ({ kind, prompt }, signal) => {
    if (kind !== 'sign-in') return 'pw'
    shown.push({ prompt, signal })
    await once(signal, 'abort')
  }
  return { shown, asker }
}

test("a banner's sign-in link is shown, and waited for past the deadline", async (t) => {
  const { shown, asker } = watching()
  const dialling = dial(t, configured(machine, 'User waits', { connectTimeoutSeconds: 4 }), asker)
  await Promise.race([waitFor('the link', () => shown.length > 0), dialling])
  await sleep(3000)
  assert.deepEqual([shown.length, shown[0].prompt], [1, `To sign in, visit ${LINK}`])
  const publicKey = readFileSync(join(machine.folder, 'key.pub'))
  writeFileSync(join(machine.folder, 'sshd/signed-in'), publicKey)
  assert.equal(await finish((await dialling).first, 'id -un'), 'waits\n')
  assert(shown[0].signal.aborted)
})

test("a proxy's sign-in link is shown too, and the person can give up", async () => {
  const target = configured(machine, `ProxyCommand sh -c 'echo Open ${LINK} >&2; sleep 600'`)
  const asker = answering()
  const error = await dialFailure(target, asker)
  assert.deepEqual([asker.kinds(), asker.questions[0].prompt], [['sign-in'], `Open ${LINK}`])
  assert.deepEqual([error.code, error.values.asked], ['needs-person', 'sign-in'])
  assert(!error.message.includes(LINK))
})

test('any user name that ssh takes is kept, in every form of address', async (t) => {
  for (const user of [DOMAIN_USER, String.raw`CORP\al`, 'Al Jones', 'a+b%41#c', 'pc$']) {
    for (const place of ['host', 'host:2222', '[::1]:2222']) {
      const settings = parseMachineSettings({ login: splitAddress(`${user}@${place}:/srv`).login })
      const { options } = await resolveSshConfig({ ...parseMachineSettings(settings), name: 'a' })
      assert.deepEqual(
        [options.get('user'), options.get('port')],
        [user, place.endsWith('2') ? '2222' : '22'],
      )
    }
  }
  for (const login of [`${DOMAIN_USER}@devbox:${machine.port}`, 'ssh://al%40corp.example@devbox']) {
    const target = { ...machine.target, login: parseMachineSettings({ login }).login }
    const { first } = await dial(t, target, watching().asker)
    assert.equal(await finish(first, 'id -un'), `${DOMAIN_USER}\n`)
  }
})

test('an expired password is named', async () => {
  const error = await dialFailure(configured(machine, 'User expired'), watching().asker)
  assert.deepEqual([error.code, error.needsPerson], ['password-expired', true])
})

for (const ending of ['exec $SSH_ORIGINAL_COMMAND', '$SSH_ORIGINAL_COMMAND']) {
  test(`a ForceCommand that ends in ${ending} carries every channel`, async (t) => {
    await machine.write('ending', ending)
    const passwords = []
    const asker = (question, signal) =>
      question.kind === 'password'
        ? (passwords.push(question), 'pw')
        : watching().asker(question, signal)
    // Each spelling of a login is found out about by itself.
    const sshArgs = [...machine.sshArgs, '-o', `SetEnv=CASE=${ending.length}`]
    const world = worldOn(machine, { sshArgs }, asker)
    t.after(() => world.close())
    assert.equal((await runScript(world, 'echo "a  b"')).stdout, 'a  b\n')
    const terminal = await world.spawnTerminal({
      argv: ['tty'],
      cwd: '/',
      rows: 9,
      cols: 9,
      graceMs: 1500,
    })
    assert.match(await text(terminal.output), /^\/dev\/pts/)
    const stdio = { stdin: 'pipe', stdout: 'pipe', stderr: { maxBytes: 100 } }
    const piped = world.processes.spawn({ argv: ['cat'], cwd: '/', stdio, graceMs: 1500 })
    piped.stdin.end('through')
    assert.equal(await text(piped.stdout), 'through')
    assert.deepEqual(await Promise.all(passwords.map(({ verdict }) => verdict)), ['accepted'])
  })
}

test("Windows' ssh 8.1, which cannot ask, fails at once and says why", async (t) => {
  wrapSsh(
    t,
    '[ "$1" != -G ] || echo OpenSSH_for_Windows_8.1p1, LibreSSL 3.0.2 >&2; exec "$ssh" "$@"',
  )
  const unknown = configured(machine, 'UserKnownHostsFile /dev/null', { hostKeyPolicy: 'ask' })
  assert.equal((await dialFailure(unknown, answering('yes'))).code, 'host-key-unknown')
  assert.match((await dialFailure(machine.target, watching().asker)).message, /8\.1p1 cannot ask/)
})
