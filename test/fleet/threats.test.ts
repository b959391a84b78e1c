// The rows of the threat model in docs/security.md, each tried on the test network's own hosts.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { after, describe, test } from 'node:test'
import { readAudit } from '../../src/fleet/audit.ts'
import { recordsFile } from '../../src/fleet/records.ts'
import { quote, run, tempFolder, waitFor } from '../support/basics.ts'
import { Lab, succeeded } from '../support/fleet-lab.ts'
import { isolateThisScript } from '../support/fleet-network.ts'

isolateThisScript()
const lab = await Lab.create()
const [vps, one, two] = await Promise.all([lab.relay(), lab.machine('one'), lab.machine('two')])
await lab.serve()
after(() => lab.stopServing())
await Promise.all([lab.enrol(one), lab.enrol(two)])

const member = (name: string) =>
  recordsFile(lab.home)
    .read()
    .members.find(({ firstName }) => firstName === name)!

function newKey(): string {
  const path = `${tempFolder()}/key`
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', path])
  return execFileSync('ssh-keygen', ['-y', '-f', path]).toString().split(' ')[1]!.trim()
}

async function invitation(options: object = {}) {
  const { id, lines } = await lab.call('invite', options)
  const base = /https:\S+(?=\/join)/.exec(lines.posix)![0]
  async function send(route: string, fields?: Record<string, string>, at = base) {
    const form = fields ? ['-d', new URLSearchParams(fields).toString()] : []
    const { stdout } = await run(['curl', '-sk', '-w', '%{http_code}', ...form, `${at}/${route}`])
    return `${stdout.slice(-3)} ${stdout.slice(0, -3)}`
  }
  const enrol = (fields: object = {}) =>
    send('enrol', { tunnelKey: newKey(), hostKey: newKey(), user: 'eve', hostname: 'x', ...fields })
  return { id, line: lines.posix, base, send, enrol }
}

describe('the network and the relay', () => {
  test('cannot serve another script: curl stops at the pin, before it sends the token', async () => {
    const { id, line } = await invitation()
    await vps.root(`openssl req -x509 -newkey ed25519 -nodes -subj /CN=farhand -keyout key -out cert 2>&1
      setsid -f openssl s_server -accept 9443 -key key -cert cert -WWW >log 2>&1
      until grep -q ACCEPT log; do sleep 0.05; done`)
    const { stderr } = await one.exec(line.replace(':8443/', ':9443/'))
    assert.match(stderr, /curl: \(90\)/)
    await lab.call('deny', { id })
  })

  test('cannot put another machine behind a slot', async () => {
    const proxy = `ssh -F ${lab.home}/fleet/ssh_config -W 127.77.0.1:${member('fleet-two').slot} farhand-relay-vps`
    const { code, stderr } = await lab.ssh('-o', `ProxyCommand=${proxy}`, 'fleet-one', 'true')
    assert.equal(code, 255)
    assert.match(stderr, /Host key verification failed/)
  })

  test('cannot log in to a machine with any key that the relay holds', async () => {
    const { stderr } = await vps.exec(
      `ssh -i /etc/farhand-relay/host_key -o BatchMode=yes -o StrictHostKeyChecking=no \
        -p ${member('fleet-one').slot} dev@127.77.0.1 true`,
      { user: 'root' },
    )
    assert.match(stderr, /Permission denied \(publickey\)/)
  })

  test('see tunnels only on loopback, and nothing of the hub but the join routes', async () => {
    const listeners = await vps.root(`ss -Hltn 'sport >= 61000' | awk '{ print $4 }' | sort`)
    assert.equal(listeners, '127.77.0.1:61000\n127.77.0.1:61001\n')
    const { send, base } = await invitation()
    const origin = new URL(base).origin
    for (const path of ['', 'fleet', 'farhand/watchFleet', 'api/session.list']) {
      assert.match(await send(path, {}, origin), /^404 refused/)
    }
  })
})

describe('a hostile machine', () => {
  const toRelay = (args: string) =>
    one.exec(`cd .farhand-fleet/* && ssh -F ssh_config -S none -o ExitOnForwardFailure=yes ${args}`)

  test('gets no shell, terminal, sftp or hub account on the relay', async () => {
    for (const args of ['relay id', 'relay', 'relay sync', "relay 'takeover 1; id'"]) {
      const { stdout, stderr } = await toRelay(args)
      assert.deepEqual([stdout, /has no shell here/.test(stderr)], ['', true], args)
    }
    assert.match((await toRelay('-s relay sftp')).stderr, /subsystem request failed/)
    assert.match((await toRelay('-tt relay')).stderr, /PTY allocation request failed/)
    assert.match((await toRelay('-l farhand-hub relay sync')).stderr, /Permission denied/)
  })

  test('can listen nowhere but in its own slot', async () => {
    const { slot } = member('fleet-one')
    const wanted = [
      '127.77.0.1:61999',
      `0.0.0.0:${slot + 9}`,
      `${vps.address}:${slot}`,
      '127.77.0.1:0',
    ]
    for (const place of [...wanted, `127.77.0.1:${member('fleet-two').slot}`, '/tmp/socket']) {
      const { stderr } = await toRelay(`-N -R ${place}:127.0.0.1:1 relay`)
      assert.match(stderr, /remote port forwarding failed/, place)
    }
  })

  test('has no path through the relay to a peer or to the hub', async () => {
    for (const place of [`127.77.0.1:${member('fleet-two').slot}`, '127.0.0.1:8443']) {
      assert.match((await toRelay(`-W ${place} relay`)).stderr, /administratively prohibited/)
    }
  })

  test('cannot write into the hub’s ssh_config or terminal', async () => {
    const { enrol } = await invitation()
    for (const user of ['a\nProxyCommand id', 'a"b', '-oX', '$(id)', '%h', '']) {
      assert.match(await enrol({ user }), /^400 refused This user name/)
    }
    assert.match(await enrol({ hostKey: `${newKey()}\nx` }), /^400 /)
    assert.match(await enrol({ tunnelKey: member('fleet-two').tunnelKey }), /^409 /)
    assert.match(await enrol({ hostname: 'a\x1b[2J\nb' }), /^200 pending/)
    const { requests } = await lab.call('overview')
    assert.equal(requests[0]?.request?.hostname, 'a b')
    await lab.call('deny', { id: requests[0]!.id })
  })

  test('cannot take the name of a machine that is here', async () => {
    const { enrol } = await invitation({ preApproved: true })
    const before = member('fleet-one')
    assert.equal(await enrol({ hostname: 'ONE' }), '200 approved')
    assert.equal(member('fleet-one').id, before.id)
    await lab.call('revoke', { name: 'one-2' })
    await assert.rejects(lab.call('invite', { name: 'One' }), /already a machine named/)
  })

  test('cannot pick a host name that puts it beyond a revoke', async () => {
    for (const [hostname, name] of [
      ['hub', 'fleet-hub'],
      ['fleet-fleet-x', 'fleet-fleet-x'],
    ]) {
      const { enrol } = await invitation({ preApproved: true })
      assert.equal(await enrol({ hostname }), '200 approved')
      assert.equal((await lab.call('revoke', { name })).name, name)
    }
  })
})

describe('a token', () => {
  test('files one request, however many race for it, and admits nobody', async () => {
    const { id, line, enrol, send } = await invitation()
    const answers = await Promise.all(Array.from({ length: 6 }, () => enrol()))
    assert.deepEqual(answers.map((answer) => answer.slice(0, 3)).sort(), [
      '200',
      ...Array(5).fill('410'),
    ])
    assert.match(await send('wait', { tunnelKey: newKey() }), /^403 /)
    const owner = await two.exec(line)
    assert.deepEqual([owner.code, /already used/.test(owner.stderr)], [1, true])
    await assert.rejects(lab.call('approve', { code: '01234-56789' }), /No request has that code/)
    assert.equal(recordsFile(lab.home).read().members.length, 2)
    const logged = readAudit(lab.home, 2).map(({ event }) => event)
    assert.deepEqual(logged, ['wrong-code', 'reuse-refused'])
    await lab.call('deny', { id })
  })

  test('that is unknown, withdrawn or expired gets a clear refusal, as does a huge request', async () => {
    const refusal = async (line: string) => (await two.exec(`set -o pipefail; ${line}`)).stderr
    const open = await invitation()
    assert.match(
      await refusal(open.line.replace('/join', 'x/join')),
      /does not know this invitation/,
    )
    assert.match(await open.enrol({ os: 'x'.repeat(5000) }), /^413 refused/)
    await lab.call('deny', { id: open.id })
    assert.match(await refusal(open.line), /was withdrawn/)
    const brief = await invitation({ minutes: 0.001 })
    await waitFor('expiry', async () => (await refusal(brief.line)).includes('has expired'))
    assert.match(await brief.enrol(), /^410 refused This invitation has expired/)
  })

  test('that is pre-approved needs no person, even if the hub ended half way', async () => {
    const { id, enrol } = await invitation()
    const again = { tunnelKey: newKey(), hostname: 'halfway' }
    assert.match(await enrol(again), /^200 pending/)
    await recordsFile(lab.home).update(({ invites }) => {
      invites.find((invite) => invite.id === id)!.preApproved = true
    })
    assert.equal(await enrol(again), '200 approved')
    await lab.call('revoke', { name: 'halfway' })
  })

  test('still works while a stranger is turned away for guessing', async () => {
    const { base, enrol, id } = await invitation()
    const guesses = `${new URL(base).origin}/guess[1-250]/join`
    const { stdout } = await run(['curl', '-sk', '--parallel', '--parallel-max', '4', guesses])
    assert.match(stdout, /Too many requests/)
    assert.match(await enrol(), /^200 pending/)
    await lab.call('deny', { id })
  })
})

test('the join port closes once every invitation is long over, and a line then fails with a hint', async () => {
  const { line } = await invitation()
  const listeners = () => vps.root("ss -Hltn 'sport = 8443'")
  assert.notEqual(await listeners(), '')
  await recordsFile(lab.home).update(({ invites }) => {
    for (const invite of invites) invite.expiresAt = 0
  })
  await waitFor('the port to close', async () => (await listeners()) === '')
  const { code, stderr } = await two.exec(line)
  assert.deepEqual([code, /may have expired/.test(stderr)], [1, true], stderr)
})

describe('revoke', () => {
  test('cuts a client that runs no command, and its key never works again', async () => {
    await one.sh('sh .farhand-fleet/*/machine.sh stop')
    const { slot } = member('fleet-one')
    const bare = `cd .farhand-fleet/* && ssh -F ssh_config -S none -N -R 127.77.0.1:${slot}:127.0.0.1:1`
    const tunnel = one.exec(
      `${bare} -o PermitLocalCommand=yes -o ${quote('LocalCommand=echo up')} relay`,
    )
    await waitFor('the tunnel', () => tunnel.stdout())
    const { id } = recordsFile(lab.home).read().hub!
    assert.match(await lab.farhand('revoke', 'one'), new RegExp(`cut off.\n.*\n.*/${id}/leave\n`))
    assert.equal((await tunnel).code, 255)
    assert.match((await one.exec(`${bare} relay`)).stderr, /Permission denied/)
    assert.equal(succeeded(await lab.ssh('fleet-two', 'hostname')), 'two\n')
  })

  test('is retried until the relay confirms, across a killed hub', async () => {
    await lab.stopServing()
    const block =
      'nft add table ip t; nft add chain ip t c { type filter hook input priority 0 \\; }'
    await vps.root(
      `${block}; nft add rule ip t c ip saddr 10.77.0.1 tcp dport 2222 reject with tcp reset`,
    )
    await lab.serve()
    const result = await lab.call('revoke', { name: 'two' })
    assert.equal(result.unconfirmed?.code, 'fleet-relay-offline')
    await lab.stopServing('SIGKILL')
    const tunnels = () => vps.root("ss -Hltn 'sport >= 61000'")
    assert.notEqual(await tunnels(), '')

    await lab.serve()
    assert.deepEqual((await lab.call('overview')).relays[0]?.revoking, ['fleet-two'])
    await vps.root('nft delete table ip t')
    await waitFor(
      'the cut',
      async () => (await lab.call('overview')).relays[0]?.revoking.length === 0,
    )
    assert.equal(await tunnels(), '')
  })
})
