// How much a copy sends, and how much of it is under way at once.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { copy } from '../../src/transfer/copy.ts'
import { HubSite } from '../../src/transfer/hub/site.ts'
import { filesAt } from '../../src/transfer/named-files.ts'
import { addMachine, hubFolder, onHub, syncedPair } from './support.ts'

const gnu = await addMachine('gnu', { roundTripMs: 0 })
const busybox = await addMachine('busybox', { busybox: true, roundTripMs: 0 })
const STATE = 'md5sum log; stat -c "%a %Y" log; ls -A'

for (const machine of [gnu, busybox]) {
  test(`a grown file sends only its tail, to and from ${machine.remote.name}`, async () => {
    const { run, here, there } = await syncedPair(
      machine,
      'head -c 1000000 /dev/urandom >log; chmod 640 log; touch -d 2021-01-01 log',
    )
    const moved = () => machine.remote.proxy.bytes.up + machine.remote.proxy.bytes.down
    for (const [day, side] of [here, there].entries()) {
      await side(`echo a line >>log; touch -d 2022-01-0${day + 1} log`)
      const before = moved()
      await run()
      assert.ok(moved() - before < 60_000, `${moved() - before} bytes`)
      assert.equal(await there(STATE), await here(STATE))
    }
    assert.deepEqual(await run(), {})
  })
}

test('a long tail takes a channel, and a file that changed in its head goes whole', async () => {
  const { local, far, here, there } = await syncedPair(gnu, 'head -c 1000000 /dev/urandom >log')
  const [near, distant] = [onHub(join(local, 'log')), gnu.at(`${far}/log`)]
  await there('head -c 5000000 /dev/urandom >>log')
  assert.equal((await copy(distant, near)).bytes, 5_000_000)
  await here('head -c 3000000 /dev/urandom >>log')
  assert.equal((await copy(near, distant)).bytes, 3_000_000)
  assert.equal(await there(STATE), await here(STATE))
  await here('printf changed | dd of=log conv=notrunc status=none; echo >>log')
  assert.equal((await copy(near, distant)).bytes, 9_000_001)
  assert.equal(await there(STATE), await here(STATE))
})

test('a log that is rotated after its head was compared is not spliced', async (t) => {
  const { run, here, there } = await syncedPair(gnu, 'head -c 100000 /dev/urandom >log')
  await here('echo a line >>log')
  const { mock } = t.mock.method(
    HubSite.prototype,
    'readSlices',
    async function* (this: HubSite, ...args: [any, any]) {
      await here('head -c 200000 /dev/urandom >log')
      mock.restore()
      yield* this.readSlices(...args)
    },
  )
  await run()
  assert.equal(await there('md5sum log'), await here('md5sum log'))
})

test('machine_file reads a few lines of a long file without fetching the rest', async () => {
  await gnu.remote.sh('od -An -tx1 /dev/urandom | head -100000 >long; echo last >>long')
  const before = gnu.remote.proxy.bytes.down
  const file = await filesAt(gnu.at('/srv/app/long'), new AbortController().signal)
  const window = { first: 100_001, count: 5, maxLineLength: 100, maxBytes: 1000 }
  const text = (await Array.fromAsync(await file.read(window))).join('')
  assert.equal(text.split('\n')[100_000], 'last')
  assert.ok(gnu.remote.proxy.bytes.down - before < 50_000)
})

test('on a narrow link, another call waits behind little of a copy', async (t) => {
  const { remote, world, at } = gnu
  const folder = await hubFolder('head -c 6000000 /dev/urandom >large')
  await copy(onHub(folder), at('/srv/app/narrow'))
  remote.proxy.bitsPerSecond = 5_000_000
  t.after(() => (remote.proxy.bitsPerSecond = Infinity))
  for (const [direction, from, to] of [
    ['up', onHub(folder), at('/srv/app/up')],
    ['down', at('/srv/app/narrow'), onHub(await hubFolder())],
  ] as const) {
    const stop = new AbortController()
    const flowing = Promise.withResolvers<void>()
    const start = remote.proxy.bytes[direction]
    const onProgress = () => remote.proxy.bytes[direction] - start > 300_000 && flowing.resolve()
    const copying = copy(from, to, { signal: stop.signal, onProgress })
    await Promise.race([flowing.promise, copying])
    // In bytes and not in time, so that a busy computer does not count. The least of a few tries.
    const waits = []
    for (let count = 0; count < 3; count++) {
      const before = remote.proxy.bytes[direction]
      await world.link.ping()
      waits.push(remote.proxy.bytes[direction] - before)
    }
    stop.abort()
    await assert.rejects(copying, { name: 'AbortError' })
    assert.ok(Math.min(...waits) < 312_500, `${direction}: behind ${waits.join(', ')} bytes`)
  }
})
