// One machine's life: approval, agent steps, a silent drop, revoke.
import { connect, createServer } from 'node:net'
import { Machines } from '../../../src/machines/registry.ts'
import { sshConfigPath } from '../../../src/fleet/ssh-config.ts'
import { listenOnLoopback, waitFor } from '../../../test/support/basics.ts'
import { Lab, succeeded } from '../../../test/support/fleet-lab.ts'
import { isolateThisScript } from '../../../test/support/fleet-network.ts'
import { Proxy } from '../../../test/support/proxy.ts'
import { median, printTable } from './report.ts'

const RUNS = 5
const STEPS = 11
const ROUND_TRIP_MS = 40

isolateThisScript()
const lab = await Lab.create()
const [vps, laptop] = await Promise.all([lab.relay(), lab.machine()])
await lab.serve()

const firstCommand = (name: string) =>
  waitFor('a command', async () => (await lab.ssh(name, 'true')).code === 0)

const [approvals, revokes]: [number[], number[]] = [[], []]
for (let run = 0; run < RUNS; run++) {
  const { code, joining } = await lab.request(laptop, (await lab.call('invite')).lines.posix)
  let start = performance.now()
  await lab.call('approve', { code })
  await firstCommand('fleet-laptop')
  approvals.push(performance.now() - start)
  succeeded(await joining)

  const session = lab.ssh('fleet-laptop', 'echo up; exec sleep 60')
  await waitFor('the session', () => session.stdout())
  start = performance.now()
  const revoked = lab.call('revoke', { name: 'laptop' })
  await session
  revokes.push(performance.now() - start)
  await revoked
  await laptop.sh('~/.farhand-fleet/*/leave')
}

await lab.enrol(laptop)
const tunnel = laptop.processes().find(({ command }) => command.includes(' -M -N '))!
await laptop.nat.forgetConnections()
const droppedAt = performance.now()
await waitFor(
  'the machine to notice',
  () => !laptop.processes().some(({ pid }) => pid === tunnel.pid),
)
const noticedAt = performance.now()
// A login begun before the takeover would wait in the stale tunnel, and end with it.
await firstCommand('fleet-laptop')
const usableAt = performance.now()

printTable('Fleet, one machine (ms)', [
  {
    what: `approval to first command (median of ${RUNS})`,
    measured: median(approvals),
    target: 2000,
  },
  { what: `revoke to dead session (median of ${RUNS})`, measured: median(revokes), target: 500 },
  { what: 'silent drop: noticed to usable', measured: usableAt - noticedAt, target: 2000 },
  { what: 'silent drop: in all', measured: usableAt - droppedAt, target: 30_000 },
])

async function delayed(port: number): Promise<Proxy> {
  const toRelay = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: vps.address, port, noDelay: true })
    client.on('error', () => server.destroy()).pipe(server)
    server.on('error', () => client.destroy()).pipe(client)
  })
  return Proxy.start(await listenOnLoopback(toRelay.unref()), ROUND_TRIP_MS)
}

async function steps(way: string, machine: string, proxy?: Proxy) {
  const row: Record<string, string> = { way }
  await lab.dsh.headless(
    async (agent) => {
      await agent.call('write', { file_path: `${way}.txt`, content: 'text\n'.repeat(2000) })
      const calls = {
        read: () => agent.call('read', { file_path: `${way}.txt` }),
        write: () =>
          agent.call('write', { file_path: `${way}.txt`, content: 'new\n'.repeat(2000) }),
        bash: () => agent.bash('echo hello'),
      }
      for (const [name, call] of Object.entries(calls)) {
        const [times, trips]: [number[], number[]] = [[], []]
        for (let step = 0; step < STEPS; step++) {
          const before = proxy?.roundTrips ?? 0
          await call()
          times.push(agent.stepMs)
          trips.push((proxy?.roundTrips ?? 0) - before)
        }
        row[name] = `${median(times).toFixed(0)} ms${proxy ? `, ${median(trips)} round trip` : ''}`
      }
    },
    { workspace: `${machine}:/home/dev` },
  )
  return row
}

const machines = new Machines(lab.home)
const login = `dev@${vps.address}`
const [direct, relayed] = await Promise.all([delayed(22), delayed(2222)])
const through = ({ port }: Proxy) => ['-o', 'HostName=127.0.0.1', '-p', String(port)]
await machines.add('near', { login })
await machines.add('far', {
  login,
  sshArgs: [...through(direct), '-o', `HostKeyAlias=${vps.address}`],
})
const rows = [await steps('direct', 'near'), await steps('relayed', 'fleet-laptop')]

const config = sshConfigPath(lab.home)
const { stdout: settings } = await lab.ssh('-G', 'fleet-laptop')
const hop = /^proxycommand (.*)$/m
  .exec(settings)![1]!
  .replace(' -W ', ` ${through(relayed).join(' ')} -W `)
await machines.update('fleet-laptop', { sshArgs: ['-F', config, '-o', `ProxyCommand=${hop}`] })
rows.push(await steps(`direct at ${ROUND_TRIP_MS} ms`, 'far', direct))
rows.push(await steps(`relayed at ${ROUND_TRIP_MS} ms`, 'fleet-laptop', relayed))
printTable(`Fleet, an agent step (median of ${STEPS})`, rows)

await lab.stopServing()
