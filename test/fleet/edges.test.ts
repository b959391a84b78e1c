// What becomes of a machine's commands when it is updated, is revoked, or leaves.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { recordsFile } from '../../src/fleet/records.ts'
import { waitFor } from '../support/basics.ts'
import { Lab, type Machine, succeeded } from '../support/fleet-lab.ts'
import { isolateThisScript } from '../support/fleet-network.ts'

isolateThisScript()
const lab = await Lab.create()
const [vps, one, two] = await Promise.all([lab.relay(), lab.machine('one'), lab.machine('two')])
await lab.serve()
after(() => lab.stopServing())
await Promise.all([lab.enrol(one), lab.enrol(two)])

const runs = (machine: Machine, command: string) =>
  machine.processes().some((process) => process.command === command)

/** Of another hub process than the owner. With no pipe to it, it outlives a dropped link. */
async function startCommand(machine: Machine, command: string) {
  const { running } = await lab.startFarhand(
    'exec',
    `fleet-${machine.name}`,
    '-n',
    '--json',
    command,
  )
  await waitFor(command, () => runs(machine, command))
  return { running }
}

test('after a silent drop a machine is offline, then takes its slot back from the stale tunnel', async () => {
  await one.nat.forgetConnections()
  await waitFor('offline', async () => (await lab.status('fleet-one'))?.online === false)
  assert.equal(await vps.root("ss -Hltn 'sport >= 61000' | wc -l"), '2\n')
  await lab.waitUntilOnline('fleet-one')
  assert.equal(succeeded(await lab.ssh('fleet-one', 'hostname')), 'one\n')
})

test('one command updates what an earlier release set up, and its commands run on', async () => {
  // Format 1 has no edition, and its sshd names no lease. Its scripts need only differ from today's.
  await recordsFile(lab.home).update(({ relays, members }) => {
    for (const record of [...relays, ...members]) delete record.edition
  })
  await one.sh(`cd .farhand-fleet/* && echo '# earlier' >>machine.sh &&
    sed -i 's/^environment="[^"]*" //' authorized_keys`)
  await vps.root(`echo '# earlier' >>/etc/farhand-relay/gate.sh`)
  await two.sh('sh .farhand-fleet/*/machine.sh stop')
  const identity = () =>
    Promise.all([one.sh('cat .farhand-fleet/*/*.pub'), vps.root('cat /run/farhand-relay.pid')])
  const before = await identity()
  const { running } = await startCommand(one, 'sleep 601')
  assert.match(await lab.farhand('list'), /earlier release.*farhand update/)

  const { code, stdout, stderr } = await lab.dsh.farhand(['update'])
  assert.deepEqual([code, stdout], [1, 'Updated 2 of 3.\n'], stderr)
  assert.match(stderr, /fleet-two was not updated, and is as it was/)
  assert.deepEqual(await identity(), before)
  assert.equal(await one.sh('grep -c "^# earlier" .farhand-fleet/*/machine.sh || :'), '0\n')
  assert.equal(await vps.root('grep -c "^# earlier" /etc/farhand-relay/gate.sh || :'), '0\n')
  assert(runs(one, 'sleep 601'))
  process.kill(running.pid, 'SIGINT')

  await two.sh('sh .farhand-fleet/*/machine.sh start')
  await lab.waitUntilOnline('fleet-two')
  assert.equal(await lab.farhand('update'), 'Updated 1 of 1.\n')
  assert.equal(await lab.farhand('update'), 'Every relay and machine is up to date.\n')
})

test('revoked while its link was down, a machine ends the hub’s commands once it hears of it, but no kept job', async () => {
  const { running } = await startCommand(one, 'sleep 602')
  await lab.farhand('exec', 'fleet-one', '-nd', 'sleep 604')
  await one.nat.unplug()
  assert.match(await lab.farhand('revoke', 'one'), /Kept jobs there run on/)
  assert(runs(one, 'sleep 602'))
  await one.nat.plug()
  await waitFor('the command to end', () => !runs(one, 'sleep 602'), 60_000)
  assert(runs(one, 'sleep 604'))
  process.kill(running.pid, 'SIGKILL')
})

test('a machine that leaves ends the hub’s commands, but no kept job', async () => {
  const { running } = await startCommand(two, 'sleep 603')
  await lab.farhand('exec', 'fleet-two', '-nd', 'sleep 605')
  assert.match(await two.sh('.farhand-fleet/*/leave'), /its kept jobs run on/)
  await waitFor('the command to end', () => !runs(two, 'sleep 603'))
  assert(runs(two, 'sleep 605'))
  process.kill(running.pid, 'SIGKILL')
})
