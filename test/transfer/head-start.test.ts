// Files that are packed while their tree is still being listed.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { copy, type CopyOptions } from '../../src/transfer/copy.ts'
import { addMachine, describeTree, hubFolder, hubSh, onHub } from './support.ts'

// With a file /tmp/between, the listing waits until the first files are packed, and runs it.
const { remote, world, at } = await addMachine('box', {
  roundTripMs: 0,
  setup: 'cp /usr/bin/find /usr/bin/real-find; cp /usr/bin/tar /usr/bin/real-tar',
})
const wrap = (name: string, script: string) =>
  remote.sh(`cat >/usr/bin/${name}`, { root: true, input: `#!/bin/sh\n${script}` })
await wrap('tar', 'real-tar "$@"; code=$?; [ "$1" != -cf ] || : >/tmp/packed; exit $code')
await wrap(
  'find',
  `case $* in *-printf*) if [ -e /tmp/between ]; then
    until [ -e /tmp/packed ]; do sleep 0.05; done; sh /tmp/between; rm /tmp/between
  fi ;; esac; exec real-find "$@"`,
)
await remote.sh(`mkdir edited swapped other secrets many
  echo old | tee edited/file edited/other swapped/file >secrets/notes; echo new >other/file
  touch -d 2020-01-01 edited/file other/file; head -c 200000 /dev/urandom >secrets/key
  head -c 9000000 /dev/urandom | split -b 20000 -a 3 - many/; ln many/aaa many/twin; chmod 666 many/a?b`)
// Only files that have been left alone for a while are taken.
await setTimeout(3000)

async function download(name: string, options?: CopyOptions): Promise<string> {
  const back = join(await hubFolder(), 'back')
  await copy(at(`/srv/app/${name}`), onHub(back), options)
  return back
}

for (const [name, change] of Object.entries({
  edited: 'echo new >edited/file; touch -d 2020-01-01 edited/file',
  swapped: 'mv swapped gone; mv other swapped',
})) {
  test(`a tree that is ${name} before it is listed comes as it was listed`, async () => {
    await remote.sh('rm -f /tmp/packed; cat >/tmp/between', { input: `cd /srv/app; ${change}` })
    assert.equal(readFileSync(join(await download(name), 'file'), 'utf8'), 'new\n')
  })
}

test('the rest follows, and modes are kept whatever the umask', async () => {
  const back = await download('many')
  assert.equal(await hubSh('/', describeTree(back)), await remote.sh(describeTree('/srv/app/many')))
  assert.equal(statSync(join(back, 'aab')).mode & 0o777, 0o666)
})

test('what is excluded does not leave the machine, nor does anything in a dry run', async () => {
  const before = remote.proxy.bytes.down
  assert.deepEqual(readdirSync(await download('secrets', { excludes: ['key'] })), ['notes'])
  await download('secrets', { dryRun: true })
  await world.link.ping()
  assert.ok(remote.proxy.bytes.down - before < 100_000)
})
