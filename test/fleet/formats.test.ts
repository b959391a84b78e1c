// What Fleet parses, writes and stores.
import assert from 'node:assert/strict'
import { X509Certificate } from 'node:crypto'
import { appendFileSync, cpSync, lstatSync, mkdirSync, readFileSync } from 'node:fs'
import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { audit, readAudit } from '../../src/fleet/audit.ts'
import { createTlsIdentity } from '../../src/fleet/certificate.ts'
import { nameAfter, parseFleetName } from '../../src/fleet/names.ts'
import { Owner } from '../../src/owner/owner.ts'
import { parseCode } from '../../src/fleet/pairing.ts'
import { recordsFile } from '../../src/fleet/records.ts'
import { fleetService } from '../../src/fleet/service.ts'
import { sshConfigPath } from '../../src/fleet/ssh-config.ts'
import { includeLine, isIncluded, setIncluded } from '../../src/fleet/ssh-include.ts'
import { parseMachineName } from '../../src/machines/machine.ts'
import { Machines } from '../../src/machines/registry.ts'
import { CHECKOUT, mustRun, tempFolder } from '../support/basics.ts'
import { Random } from '../support/random.ts'

/** Opens the stored fixture as an owner does, in a home with an awkward name. */
async function openFixture(): Promise<string> {
  const home = join(tempFolder(), `it's 100% [a] "家"`)
  cpSync(join(CHECKOUT, 'test/fixtures/fleet-v1'), home, { recursive: true })
  await (await fleetService(new Machines(home), { close: async () => {} })).close()
  return home
}

test('version 1 opens whole, and a machine missing from the registry is put back', async () => {
  const home = await openFixture()
  const { relays, members, invites } = recordsFile(home).read()
  assert.deepEqual([relays[0]?.name, members[0]?.slot, invites[0]?.state], ['vps', 61000, 'joined'])
  assert.equal(new Machines(home).get('fleet-laptop').id, members[0]?.id)
  assert.equal(await new Owner(home, async () => []).ask('anything'), undefined)
  appendFileSync(join(home, 'fleet/audit.log'), '{"version":1,"at":"20')
  const events = () => readAudit(home).map(({ event }) => event)
  assert.deepEqual(events(), ['approved', 'relay-added'])
  audit(home, 'revoked', '{"version"')
  assert.deepEqual(events(), ['revoked', 'approved', 'relay-added'])
})

test('damaged records are named with the place and the cause', async () => {
  const home = await openFixture()
  const { path } = recordsFile(home)
  const whole = readFileSync(path, 'utf8')
  for (const [text, cause] of [
    ['{"version":1}', 'relays is missing'],
    [whole.replace('"slot": 61000', '"slot": "61000"'), 'members[0].slot is not a number'],
  ]) {
    writeFileSync(path, text!)
    await assert.rejects(fleetService(new Machines(home), { close: async () => 0 } as never), {
      message: `Cannot read ${path} (${cause}): repair it or move it away.`,
    })
  }
})

test('a machine that is put back takes another name if its own has gone to another', async () => {
  const home = await openFixture()
  const machines = new Machines(home)
  const { id } = await machines.remove('fleet-laptop')
  await machines.add('laptop', { login: 'other' }, { source: 'fleet' })
  await (await fleetService(machines, { close: async () => {} })).close()
  assert.equal(machines.get(id).name, 'fleet-laptop-2')
})

test('ssh reads the Include, whose pins win over the user’s own Host *', async () => {
  const home = await openFixture()
  const [user, real] = [tempFolder(), join(tempFolder(), 'dotfile')]
  const own = Buffer.from(
    '# caf\xe9\r\nHost *\r\n  ForwardAgent yes\r\n  StrictHostKeyChecking no',
    'latin1',
  )
  const link = join(user, '.ssh/config')
  process.env.HOME = user
  mkdirSync(join(user, '.ssh'))
  writeFileSync(real, own)
  symlinkSync(real, link)

  setIncluded(home, true)
  assert(isIncluded(home) && lstatSync(link).isSymbolicLink())
  // OpenSSH 9.9 and later would expand these, and refuse every login over an unknown one.
  assert.doesNotMatch(includeLine('/100%/${HOME}'), /%|\$\{/)
  for (const config of [link, sshConfigPath(home)]) {
    const { stdout } = await mustRun(['ssh', '-F', config, '-G', 'fleet-laptop'])
    assert.match(stdout, /^user CORP\\Ann Lee$/m)
    assert.match(stdout, /^forwardagent no$/m)
    assert.match(stdout, /^stricthostkeychecking true$/m)
    assert(stdout.includes(`userknownhostsfile ${home}/fleet/known_hosts\n`))
  }
  setIncluded(home, false)
  assert.deepEqual(readFileSync(real), own)
})

test('a code is taken as people type it', () => {
  for (const typed of ['3F0A1-C07BE', ' 3f0a1 c07be\r\n', '3FOAl–CO7BE', '３Ｆ０Ａ１Ｃ０７ＢＥ']) {
    assert.equal(parseCode(typed), '3F0A1-C07BE')
  }
  for (const typed of ['', '3F0A1', '3F0A1-C07BEE', 'ZZZZZ-ZZZZZ']) {
    assert.throws(() => parseCode(typed), /ten letters and digits/)
  }
})

test('any host name gives a valid machine name that is free', () => {
  const random = new Random()
  const taken = new Set<string>()
  for (let round = 0; round < 300; round++) {
    const name = nameAfter(random.text(random.int(0, 80)), (wanted) => taken.has(wanted))
    assert(!taken.has(name))
    assert.deepEqual([parseMachineName(name), parseFleetName(name)], [name, name])
    taken.add(name)
  }
  assert.equal(parseFleetName(' FLEET-gpu '), 'fleet-gpu')
  for (const typed of ['a b', 'fleet-']) {
    assert.throws(() => parseFleetName(typed), /cannot name a machine/)
  }
})

test('every certificate is well formed, whatever the length of its signature', () => {
  for (let round = 0; round < 50; round++) {
    const certificate = new X509Certificate(createTlsIdentity().cert)
    assert(certificate.verify(certificate.publicKey))
  }
})
