import assert from 'node:assert/strict'
import { appendFileSync, globSync } from 'node:fs'
import { join } from 'node:path'
import { copy } from '../../../src/transfer/copy.ts'
import { sync } from '../../../src/transfer/sync.ts'
import { tempFolder } from '../../../test/support/basics.ts'
import { onHub, sourceTree, type CopyRig, type RaceRow } from './copies.ts'

/** A tree goes up, comes down, and is then kept up to date. */
export async function treeRows(
  { remote, at, rsyncs, race }: CopyRig,
  count: number,
  rounds: number,
): Promise<RaceRow[]> {
  const [here, there] = [onHub(sourceTree(count)), at('/srv/app/tree')]
  const pushes = rsyncs(() => [here, there])
  const files = `${count.toLocaleString('en')} small files`
  let back = here

  const up = await race(
    `${files}, up`,
    rounds,
    { farhand: async () => assert.ok((await copy(here, there)).sent.length > count), ...pushes },
    () => remote.sh(`rm -rf ${there.path}`),
  )
  const down = await race(
    `${files}, down`,
    rounds,
    {
      farhand: async () => assert.ok((await copy(there, back)).sent.length > count),
      ...rsyncs(() => [there, back]),
    },
    // Not by deleting the last copy: ext4 would then pass over each of its inodes for every new file.
    () => (back = onHub(join(tempFolder('back'), 'tree'))),
  )
  await sync(here, there)
  const unchanged = await race(`${files}, unchanged: sync`, rounds, {
    farhand: async () => assert.deepEqual((await sync(here, there)).pushed.sent, []),
    ...pushes,
  })
  const fifth = globSync('*/*/*', { cwd: here.path }).filter((_, index) => index % 5 === 0)
  const change = (): void => fifth.forEach((name) => appendFileSync(join(here.path, name), '\n'))
  const copied = await race(
    `${files}, a fifth changed: cp`,
    rounds,
    {
      farhand: async () => assert.equal((await copy(here, there)).sent.length, fifth.length),
      ...pushes,
    },
    change,
  )
  const synced = await race(
    `${files}, a fifth changed: sync`,
    rounds,
    {
      farhand: async () => assert.equal((await sync(here, there)).pushed.sent.length, fifth.length),
      ...pushes,
    },
    // The record must learn of what the peer has copied.
    () => sync(here, there).then(change),
  )
  return [up, down, unchanged, copied, synced]
}
