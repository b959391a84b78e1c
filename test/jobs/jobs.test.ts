import assert from 'node:assert/strict'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { Forwards } from '../../src/forwards/forwards.ts'
import { logPieces, waitForJob } from '../../src/jobs/follow.ts'
import { collapseRedraws, stateOf } from '../../src/jobs/job.ts'
import { KeptJobs } from '../../src/jobs/jobs.ts'
import { World } from '../../src/world/world.ts'
import { CHECKOUT, waitFor } from '../support/basics.ts'
import { BSD } from '../support/bsd.ts'
import { fileNeeds } from '../support/needs.ts'
import { WITH_PODMAN } from '../support/places.ts'
import { addMachine, machines, worlds } from '../transfer/support.ts'

fileNeeds('podman', 'runc')
const host = await addMachine('host', WITH_PODMAN)
const inContainer = {
  login: 'host',
  sshArgs: host.remote.sshArgs,
  enter: 'podman exec -i -u dev app',
  // Now and then Podman 4.3 keeps an exec open after its container has gone.
  deadLinkSeconds: 8,
}
const kinds = {
  container: { remote: host.remote, world: worlds.get(await machines.add('app', inContainer)) },
  'BSD stand-in': await addMachine('bsd', BSD),
  gnu: await addMachine('gnu', { roundTripMs: 0 }),
  busybox: await addMachine('busybox', { busybox: true }),
}
const cwd = '/srv/app'
const signal = new AbortController().signal
const ended = (world: World, name: string) => waitForJob(world, name, { signal, timeoutMs: 60_000 })
const textOf = async (jobs: KeptJobs, name: string) =>
  Buffer.from((await jobs.log(name, 0)).bytes).toString()
const until = (file: string) => `until [ -e ${file} ]; do sleep 0.05; done`

for (const [kind, { remote, world }] of Object.entries(kinds)) {
  const jobs = new KeptJobs(world)

  test(`${kind}: a job outlives the hub that started it, and another finds it`, async () => {
    const first = new World(world.machine)
    const command = `pwd; umask; echo "it's $FARHAND_JOBS_SCRIPT$LC_ALL" >&2; ${until('go')}; echo done; exit 7`
    const started = await new KeptJobs(first).start({ name: ' Train ', command, cwd })
    assert.deepEqual([started.name, started.state], ['train', 'running'])
    await first.close()

    assert.deepEqual(await jobs.list(), [started])
    await assert.rejects(jobs.start({ name: 'train', command: 'true', cwd }), {
      code: 'job-running',
    })
    await assert.rejects(jobs.remove('train'), { code: 'job-running' })
    await remote.write('go', '')
    const job = await ended(world, 'TRAIN')
    assert.deepEqual([stateOf(job), job.command, job.cwd], ['exit 7', command, cwd])
    assert.ok(job.endedAt! >= job.startedAt && job.startedAt > Date.now() - 600_000)
    assert.match(await textOf(jobs, 'train'), /^\/srv\/app\n00\d2\nit's \ndone\n$/)

    await jobs.start({ name: 'train', command: 'echo again', cwd })
    await ended(world, 'train')
    assert.equal(await textOf(jobs, 'train'), 'again\n')
    assert.match(await textOf(jobs, 'train.1'), /done\n$/)
    for (const name of ['train', 'train.1']) await jobs.remove(name)
    assert.deepEqual(await jobs.list(), [])
    await assert.rejects(jobs.log('train', 0), { code: 'job-missing' })
  })

  test(`${kind}: Stop leaves time for a checkpoint, and then ends the whole tree`, async () => {
    const saving = `trap 'sleep 1; echo saved; exit 0' TERM; echo ready; while :; do sleep 1; done`
    const deaf = `trap '' TERM; set -m; sleep 701 & echo ready; sleep 702`
    await jobs.start({ name: 'saving', command: saving, cwd })
    await jobs.start({ name: 'deaf', command: deaf, cwd })
    for (const name of ['saving', 'deaf']) await waitFor(name, () => textOf(jobs, name))
    const stopped = await Promise.all([jobs.stop('saving', 120), jobs.stop('deaf', 1)])
    assert.deepEqual(stopped.map(stateOf), ['stopped', 'stopped'])
    assert.match(await textOf(jobs, 'saving'), /saved\n$/)
    assert.deepEqual(
      remote.processes().filter(({ command }) => /sleep 70|farhand-job/.test(command)),
      [],
    )
  })
}

test("a restarted container's job reads as interrupted", async () => {
  const { remote, world } = kinds.container
  await new KeptJobs(world).start({ name: 'cut-short', command: 'sleep 708', cwd })
  await remote.sh('podman restart --time 0 app', { root: true })
  assert.equal((await ended(world, 'cut-short')).state, 'interrupted')
})

test('a forward says why it cannot reach a container with its own network', async () => {
  const route = { kind: 'proxy', port: 3128 } as const
  await assert.rejects(
    new Forwards(machines, worlds).open({ machine: kinds.container.world.machine, route }),
    {
      code: 'forward-other-network',
    },
  )
})

const { remote, world } = kinds.gnu
const jobs = new KeptJobs(world)
const folder = '/home/dev/.local/state/farhand/jobs/gnu'
const find = async (name: string) => (await jobs.list()).find((job) => job.name === name)

test('records of format 1 open, and those from before a reboot never signal a reused PID', async () => {
  cpSync(join(CHECKOUT, 'test/fixtures/kept-jobs-1'), `${remote.rootOnHub}${folder}`, {
    recursive: true,
  })
  await remote.sh(`chown -R dev ${folder}`, { root: true })
  assert.deepEqual(await find('finished'), {
    name: 'finished',
    origin: 'kept',
    command: 'make',
    cwd: '/srv/app',
    mode: 'workspace-write',
    state: 'exited',
    startedAt: 1_798_000_000_000,
    endedAt: 1_798_000_060_000,
    exitCode: 2,
  })
  assert.equal(await textOf(jobs, 'finished'), 'make: no targets\n')

  await jobs.start({ name: 'stranger', command: 'sleep 703', cwd })
  const lines = (await remote.read(`${folder}/stranger/processes`)).trim().split('\n')
  const otherBoot = lines.map((line) => `${line}0`)
  const otherStart = lines.map((line) => line.replace(' ', ' 1'))
  for (const forged of [otherBoot, otherStart]) {
    await remote.write(`${folder}/unfinished/processes`, `${forged.join('\n')}\n`)
    assert.equal((await jobs.stop('unfinished', 1)).state, 'interrupted')
  }
  assert.equal((await find('stranger'))?.state, 'running')
  await jobs.stop('stranger')

  await remote.write(`${folder}/finished/job.json`, '{"version":2}\n')
  assert.equal((await find('finished'))?.state, 'unreadable')
})

test('a start clears the jobs that ended over 30 days ago, and no running one', async () => {
  for (const name of ['old', 'recent']) await jobs.start({ name, command: 'true', cwd })
  await jobs.start({ name: 'quiet', command: 'sleep 704', cwd })
  for (const name of ['old', 'recent']) await ended(world, name)
  await remote.sh(
    `cd ${folder}; touch -d '40 days ago' old/* old quiet/* quiet; touch -d '20 days ago' recent/* recent`,
  )
  await jobs.start({ name: 'new', command: 'true', cwd })
  assert.deepEqual([await find('old'), (await find('recent'))?.state], [undefined, 'exited'])
  assert.equal((await jobs.stop('quiet')).state, 'stopped')
})

test('a long log keeps its beginning and its end, and says where the gap is', async () => {
  const command = 'echo first; head -c 200000000 /dev/zero; echo last'
  await jobs.start({ name: 'loud', command, cwd })
  await ended(world, 'loud')
  assert.ok(Number(await remote.sh(`cat ${folder}/loud/log.* | wc -c`)) < 150_000_000)
  const tail = await jobs.log('loud', -5, 5)
  assert.deepEqual(
    [Buffer.from(tail.bytes).toString(), tail.start, tail.total],
    ['last\n', 200_000_006, 200_000_011],
  )
  assert.equal(Buffer.from((await jobs.log('loud', 0, 6)).bytes).toString(), 'first\n')
  const firstSize = Number(await remote.sh(`wc -c <${folder}/loud/log.0`))
  assert.equal((await jobs.log('loud', firstSize - 3, 10)).bytes.length, 3)
  assert.ok((await jobs.log('loud', firstSize, 10)).start > firstSize)
  await jobs.remove('loud')
})

test('a log is followed across a dropped link, with no gap and no repeat', async () => {
  await jobs.start({ name: 'ticks', command: `seq 3; ${until('cut')}; seq 4 300000`, cwd })
  const pieces: Uint8Array[] = []
  for await (const { bytes } of logPieces(world, 'ticks', { signal, from: 0, toTheEnd: true })) {
    if (pieces.push(bytes) > 1) continue
    remote.proxy.cutAfter(50_000, 'down')
    await remote.write('cut', '')
  }
  assert.equal(Buffer.concat(pieces).toString(), await remote.sh('seq 300000'))
})

test('a poll that Disconnect cuts short logs in no more, and settles after the next login', async () => {
  remote.proxy.stall()
  const sent = world.link.requestCount
  const polled = KeptJobs.inBackground(world).log('ticks', 0, 2)
  await waitFor('the poll to leave', () => world.link.requestCount > sent)
  await world.link.disconnect()
  remote.proxy.resume()
  // Well past the first look for a command's end, which is when it would dial.
  await sleep(2500)
  assert.equal(world.link.state, 'idle')
  await world.connect()
  await Promise.allSettled([polled])
})

test("a job is held to its session's sandbox, which also keeps it from its record", async () => {
  const command = `touch inside ~/outside; touch ${folder}/boxed/exit.0.1; exit 3`
  await jobs.start({ name: 'boxed', command, cwd, policy: { mode: 'workspace-write', root: cwd } })
  assert.equal(stateOf(await ended(world, 'boxed')), 'exit 3')
  assert.deepEqual(
    [await remote.exists('inside'), await remote.exists('/home/dev/outside')],
    [true, false],
  )
})

test('bad names and folders are refused by name', async () => {
  for (const name of ['', '../x', 'a b', '-x', 'a:b']) {
    await assert.rejects(jobs.start({ name, command: 'true', cwd }), { code: 'job-bad-name' })
  }
  await assert.rejects(jobs.start({ name: 'x', command: 'true', cwd: '/none' }), /\/none/)
  await assert.rejects(jobs.start({ name: 'x', command: ' ', cwd }), /empty/)
})

test('starting, listing and the end of a log each take one round trip', async (t) => {
  await remote.sh(`cd ${folder}; for n in $(seq 200); do cp -R recent copy-$n; done`)
  remote.proxy.roundTripMs = 40
  t.after(() => (remote.proxy.roundTripMs = 0))
  const calls = [
    () => jobs.start({ name: 'counted', command: 'true', cwd }),
    () => jobs.list(),
    () => jobs.log('ticks', -4096, 4096),
  ]
  for (const call of calls) {
    // A ping or a poll may fall into one count, but not into all.
    await waitFor(`one round trip for ${call.toString()}`, async () => {
      const before = remote.proxy.roundTrips
      await call()
      const count = remote.proxy.roundTrips - before
      await ended(world, 'counted')
      return count === 1
    })
  }
})

test('a progress bar is read as its last drawing', () => {
  assert.equal(collapseRedraws('a\r\n\r 1%\r50%\r100%\nb\r 2%\r'), 'a\n100%\n 2%')
})
