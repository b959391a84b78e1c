// What a relay and a joined machine stored with format 1, opened by today's scripts.
import assert from 'node:assert/strict'
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { CHECKOUT, mustRun, run, tempFolder } from '../support/basics.ts'
import { startMachine } from '../support/machine.ts'
import { needs } from '../support/needs.ts'

const FIXTURES = join(CHECKOUT, 'test/fixtures')
const RELAY = join(CHECKOUT, 'relay')

test('a relay still knows its hub, its ports and its machines', needs('root'), async (t) => {
  const relay = await startMachine({
    share: { '/opt/scripts': RELAY, '/opt/stored': join(FIXTURES, 'relay-v1') },
  })
  t.after(() => relay.stop())
  const root = (script: string) => relay.sh(script, { root: true })
  await root(`mkdir /etc/farhand-relay /var/lib/farhand-relay
    cp /opt/stored/settings /etc/farhand-relay && cp /opt/stored/slots /var/lib/farhand-relay`)
  const { hub, members } = JSON.parse(
    readFileSync(join(FIXTURES, 'fleet-v1/fleet/records.json'), 'utf8'),
  )

  const keys = (user: string, key: string) => root(`sh /opt/scripts/gate.sh keys ${user} ${key}`)
  assert.match(await keys('farhand-hub', hub.publicKey), /permitlisten="\*:8443"/)
  assert.match(await keys('farhand-machine', members[0].tunnelKey), /:61000".* 0123456789ab"/)
  const moved = `sh /opt/scripts/init.sh --dry-run --hub-key ${hub.publicKey} --port 2223 2>&1 || :`
  assert.match(await root(moved), /on port 2222, so it cannot move/)
})

function joinedFolder(script: string): string {
  const folder = join(tempFolder(), 'home/farhand-fleet/0a1b2c3d')
  cpSync(join(FIXTURES, 'joined-v1'), folder, { recursive: true })
  cpSync(join(RELAY, script), join(folder, script))
  return join(folder, script)
}

test('a joined machine still knows its name', async () => {
  const { stdout } = await run(['sh', joinedFolder('machine.sh'), 'status'])
  assert.match(stdout, /^fleet-laptop is stopped/)
})

test('a joined Windows machine still knows its name', needs('pwsh'), async () => {
  const script = joinedFolder('machine.ps1')
  const { stdout } = await mustRun(['pwsh', '-NoProfile', '-File', script, 'leave'])
  assert.match(stdout, /farhand revoke fleet-laptop/)
})
