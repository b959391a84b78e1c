// A workspace in an allocation of a real Slurm, which kills what a step leaves behind, as clusters do.
// It needs Debian's slurmctld, slurmd, slurm-client and munge, and cgroup v1's freezer.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { buffer, text } from 'node:stream/consumers'
import { after, test } from 'node:test'
import { freePort, waitFor } from '../test/support/basics.ts'
import { startMachine } from '../test/support/machine.ts'
import { fileNeeds } from '../test/support/needs.ts'
import { runScript, worldOn } from '../test/support/world.ts'

fileNeeds('slurmctld', 'slurmd', 'srun', 'munged')
const config = `ClusterName=test
  SlurmctldHost=devbox(127.0.0.1)
  SlurmctldPort=${await freePort()}
  SlurmdPort=${await freePort()}
  CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
  SlurmdParameters=config_overrides
  StateSaveLocation=/run/slurm
  SlurmdSpoolDir=/run/slurm
  ProctrackType=proctrack/cgroup
  MailProg=/bin/true
  NodeName=devbox NodeAddr=127.0.0.1
  PartitionName=all Nodes=devbox Default=YES`
const machine = await startMachine({
  roundTripMs: 0,
  setup: `echo '127.0.0.1 localhost devbox' >/etc/hosts
    echo '${config}' >/etc/slurm/slurm.conf
    echo CgroupPlugin=cgroup/v1 >/etc/slurm/cgroup.conf
    mount -t sysfs sysfs /sys
    mount -t tmpfs tmpfs /sys/fs/cgroup
    mkdir -p /run/slurm /run/munge /sys/fs/cgroup/freezer
    mount -t cgroup -o freezer cgroup /sys/fs/cgroup/freezer
    munged --force; slurmctld; slurmd`,
})
const job = (await machine.sh('sbatch --parsable -o /dev/null --wrap "sleep 3000"')).trim()
await waitFor('the job', async () => (await machine.sh('squeue -h -o %T')).includes('RUNNING'))
const world = worldOn(machine, { enter: `srun --jobid ${job} --overlap` })
after(() => world.close().then(() => machine.stop()))

test('commands, streams and terminals run in the allocation', async () => {
  assert.equal((await runScript(world, 'echo $SLURM_JOB_ID')).stdout, `${job}\n`)
  const input = randomBytes(4 << 20)
  const start = { command: 'printf READY; cat', input, marker: 'READY' }
  const channel = await world.link.connection!.open(start)
  channel.stdin.end()
  assert((await buffer(channel.stdout)).equals(input))
  const spec = { argv: ['tty'], cwd: '/', rows: 9, cols: 9, graceMs: 1500 }
  assert.match(await text((await world.spawnTerminal(spec)).output), /^\/dev\/pts/)
})

test('a command outlives the step that started it, and closing ends every step', async () => {
  const result = runScript(world, 'touch waits; sleep 8; echo lived')
  await waitFor('the command', () => machine.exists('waits'))
  machine.proxy.cut()
  assert.equal((await result).stdout, 'lived\n')
  await world.close()
  await waitFor(
    'the steps',
    async () => (await machine.sh('squeue --steps -h -o %i')) === `${job}.batch\n`,
  )
})

test('an allocation that has ended is named', async (t) => {
  const late = worldOn(machine, { enter: world.machine.enter })
  t.after(() => late.close())
  await late.connect()
  await machine.sh(`scancel ${job}`)
  await waitFor('the fault', () => late.link.error?.code === 'allocation-ended')
  assert.match(late.link.error.message, /The allocation of devbox has ended/)
})
