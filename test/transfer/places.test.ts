// Copies on machines that are not a plain login to Linux.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { copy } from '../../src/transfer/copy.ts'
import { sync } from '../../src/transfer/sync.ts'
import { BSD } from '../support/bsd.ts'
import { startMachine } from '../support/machine.ts'
import { needs } from '../support/needs.ts'
import { REMOTES } from '../support/remotes.ts'
import { worldOn } from '../support/world.ts'
import { hubFolder, hubSh, onHub } from './support.ts'

const SUMS = 'find . -type f -exec md5sum {} + | LC_ALL=C sort'

for (const [name, { options, settings, needs: programs }] of Object.entries({
  'another account, entered with sudo': REMOTES.sudo!,
  'the stand-in for BSD': { options: BSD, settings: {}, needs: [] },
})) {
  test(`a tree is copied and synced in ${name}`, needs(...programs), async (t) => {
    const remote = await startMachine(options)
    const world = worldOn(remote, settings)
    t.after(() => world.close().then(() => remote.stop()))
    const local = await hubFolder(`mkdir in; echo 1 >in/a; echo 1 >gone; ln -s in/a link
      head -c 3000000 /dev/urandom >log`)
    const far = { world, path: '/srv/app/tree' }
    await sync(onHub(local), far)
    await hubSh(local, 'echo 22 >in/a; echo more >>log; rm gone')
    const { pushed } = await sync(onHub(local), far, { delete: true })
    assert.deepEqual([pushed.sent, pushed.deleted, pushed.bytes], [['in/a', 'log'], ['gone'], 8])
    assert.equal(await remote.sh('find tree ! -user dev'), '')

    const back = join(await hubFolder(), 'back')
    await copy(far, onHub(back))
    assert.equal(await hubSh(back, SUMS), await hubSh(local, SUMS))
  })
}
