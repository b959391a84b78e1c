// Copies that are cut by the link or by Stop.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { copy } from '../../src/transfer/copy.ts'
import { sync } from '../../src/transfer/sync.ts'
import { waitFor } from '../support/basics.ts'
import { BSD } from '../support/bsd.ts'
import { addMachine, hubFolder, hubSh, onHub } from './support.ts'

const SIZE = 24_000_000
const LARGE = `head -c ${SIZE} /dev/urandom >data; chmod 640 data; touch -d 2021-01-01 data`
const STATE = 'md5sum data; ls -A; ls -l data | cut -c-10; date -r data +%s'
const PART = '.farhand-stage-data.part'

const gnu = await addMachine('gnu', { roundTripMs: 0 })
const busybox = await addMachine('busybox', { busybox: true, roundTripMs: 0 })
const bsd = await addMachine('bsd', { ...BSD, roundTripMs: 0 })
const { remote, at } = gnu

/** Cuts the link each time that so many more bytes have crossed it. */
function cutting({ proxy }: typeof remote, direction: 'up' | 'down', cuts: number[]) {
  const start = proxy.bytes[direction]
  const outages: string[] = []
  const next = () => proxy.cutAfter(cuts[outages.length] ?? Infinity, direction)
  next()
  const onOutage = (machine: string) => {
    outages.push(machine)
    next()
  }
  return { onOutage, outages, moved: () => proxy.bytes[direction] - start }
}

async function stopHalfWay(from: any, to: any) {
  const stop = new AbortController()
  const places: string[] = []
  const copying = copy(from, to, {
    onProgress: ({ bytes }) => bytes > SIZE * 0.6 && stop.abort(),
    onPartLeft: (place) => places.push(place),
    signal: stop.signal,
  })
  await assert.rejects(copying, { name: 'AbortError' })
  return places
}

describe('a large file goes on from where the link dropped', { concurrency: 3 }, () => {
  for (const { remote, at } of [gnu, busybox, bsd]) {
    test(`to and from ${remote.name}`, async () => {
      const [source, back] = [await hubFolder(LARGE), await hubFolder('echo old >data')]
      const up = cutting(remote, 'up', [9e6, 9e6])
      const { sent, bytes } = await copy(onHub(join(source, 'data')), at('/srv/app/cut/'), up)
      assert.deepEqual([sent, bytes, up.outages], [['data'], SIZE, [remote.name, remote.name]])
      assert.ok(up.moved() < SIZE + 10e6, `${up.moved()} bytes`)
      assert.equal(await remote.sh('ls -A cut'), 'data\n')

      const down = cutting(remote, 'down', [9e6, 9e6])
      await copy(at('/srv/app/cut'), onHub(back), down)
      assert.ok(down.outages.length === 2 && down.moved() < SIZE + 10e6, `${down.moved()} bytes`)
      assert.equal(await hubSh(back, STATE), await hubSh(source, STATE))
    })
  }
})

test('a sync of many files keeps what landed, and reports all of it', async () => {
  const source = await hubFolder('for n in $(seq 40); do head -c 1000000 /dev/urandom >$n; done')
  const link = cutting(remote, 'up', [20e6, 20e6])
  const { pushed, conflicts, problems } = await sync(onHub(source), at('/srv/app/many'), link)
  assert.deepEqual([pushed.sent.length, pushed.bytes, conflicts, problems], [41, 40e6, [], []])
  assert.equal(await remote.sh('cd many; md5sum *; ls -A'), await hubSh(source, 'md5sum *; ls -A'))
  assert.ok(link.outages.length > 0 && link.moved() < 66e6, `${link.moved()} bytes`)
  assert.deepEqual((await sync(onHub(source), at('/srv/app/many'))).pushed.sent, [])
})

test('a copy waits while the machine is out of reach, and Stop ends the wait', async (t) => {
  const source = await hubFolder(LARGE)
  t.after(() => (remote.proxy.refusing = false))
  for (const isStopped of [true, false]) {
    const stop = new AbortController()
    // A dial that began during the last outage may still be failing.
    await waitFor('the link', () => gnu.world.link.retry().catch(() => false))
    remote.proxy.refusing = true
    const link = cutting(remote, 'up', [5e6])
    const copying = copy(onHub(source), at('/srv/app/waits'), { ...link, signal: stop.signal })
    await waitFor('the outage', () => link.outages.length > 0)
    if (isStopped) stop.abort()
    if (isStopped) await assert.rejects(copying, { name: 'AbortError' })
    remote.proxy.refusing = false
    if (!isStopped) await copying
  }
  assert.equal(await remote.sh(`cd waits; ${STATE}`), await hubSh(source, STATE))
})

test('a copy gives up on a link that lets nothing more land', async () => {
  const { remote, at } = await addMachine('hopeless', { roundTripMs: 0 })
  const source = await hubFolder('head -c 1500000 /dev/urandom >data')
  const link = cutting(remote, 'up', Array(20).fill(700_000))
  await assert.rejects(copy(onHub(source), at('/srv/app/never'), link), /dropped.*Run it again/)
  remote.proxy.cutAfter(Infinity)
  assert.equal(link.outages.length, 4)
  assert.equal(await remote.sh('ls -A never 2>/dev/null || :'), '')
})

describe('after Stop', () => {
  test('the old file is whole, its part is private, and the next run sends the rest', async () => {
    const source = await hubFolder(LARGE)
    await remote.sh('mkdir stopped; echo old >stopped/data')
    const places = await stopHalfWay(onHub(source), at('/srv/app/stopped'))
    assert.deepEqual(places, [`gnu:/srv/app/stopped/${PART}`])
    const left = await remote.sh(`cd stopped; LC_ALL=C ls -A; cat data; stat -c %a ${PART}`)
    assert.equal(left, `${PART}\ndata\nold\n600\n`)

    const link = cutting(remote, 'up', [])
    await copy(onHub(source), at('/srv/app/stopped'))
    assert.ok(link.moved() < SIZE * 0.9, `${link.moved()} bytes`)
    assert.equal(await remote.sh(`cd stopped; ${STATE}`), await hubSh(source, STATE))
    assert.deepEqual((await copy(onHub(source), at('/srv/app/stopped'))).sent, [])
  })

  test('a source that has been replaced since is not spliced', async () => {
    const back = await hubFolder()
    await remote.sh(`mkdir replaced; cd replaced; ${LARGE}`)
    await stopHalfWay(at('/srv/app/replaced/data'), onHub(back))
    assert.equal(await hubSh(back, 'ls -A'), `${PART}\n`)
    await remote.sh(`cd replaced; ${LARGE}`)
    await copy(at('/srv/app/replaced/data'), onHub(back))
    assert.equal(await hubSh(back, STATE), await remote.sh(`cd replaced; ${STATE}`))
  })

  test('a link in the place of the part leads nowhere', async () => {
    const source = await hubFolder(LARGE)
    await copy(onHub(source), at('/srv/app/linked'))
    for (const link of ['ln -s', 'ln']) {
      const back = await hubFolder(`head -c 1000000 ${source}/data >../outside
        ${link} ../outside ${PART}`)
      await copy(at('/srv/app/linked/data'), onHub(back)).catch(() => {})
      assert.equal(await hubSh(back, 'wc -c <../outside'), '1000000\n')
    }
  })
})
