import * as fs from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname, sep } from 'node:path'
import { Pace } from '../../pace.ts'
import { toBytes, toText } from '../../bytes.ts'
import { parentOf, STAGE_PREFIX } from '../entries.ts'
import type { Batch, Parcel } from '../site.ts'
import { pathOf, versionOf } from './paths.ts'
import { setTime, Stage } from './stage.ts'

/** Applies a batch to the hub's own disk. */
export async function writeBatch(
  batch: Batch,
  parcels: AsyncIterable<Parcel>,
  signal: AbortSignal | undefined,
): Promise<void> {
  const pace = new Pace(signal)
  if (!fs.existsSync(batch.root)) {
    fs.mkdirSync(dirname(batch.root), { recursive: true })
    fs.mkdirSync(batch.root, batch.rootMode)
  }
  const placeOf = checkedPlaces(batch.root)
  placeOf(STAGE_PREFIX)
  const stage = fs.mkdtempSync(pathOf(batch.root, STAGE_PREFIX) as string)
  try {
    await new Stage(stage, pace).fill(batch.staged, parcels)
    await commit(stage, batch, pace)
  } finally {
    await rm(stage, { recursive: true, force: true })
  }
  for (const { entry, mode } of batch.settle) {
    if (pace.due) await pace.pause()
    const path = placeOf(entry.name)
    if (entry.type === 'folder') unless(['EPERM'], () => setTime(path, entry))
    if (mode && !fs.lstatSync(path).isSymbolicLink()) fs.chmodSync(path, entry.mode)
  }
}

async function commit(stage: string, batch: Batch, pace: Pace): Promise<void> {
  const placeOf = checkedPlaces(batch.root)
  const statsOf = (name: string): fs.Stats | undefined =>
    fs.lstatSync(placeOf(name), { throwIfNoEntry: false })
  const shown = (name: string): string => `${batch.root}/${toText(name)}`

  for (const { name, version } of batch.unchanged) {
    const stats = statsOf(name)
    if (stats === undefined || versionOf(stats) !== version) {
      throw new Error(`${shown(name)} changed during the copy, and was kept; run it again.`)
    }
  }
  for (const { name, mode } of batch.unlock) {
    if (statsOf(name)?.isDirectory()) fs.chmodSync(placeOf(name), mode | 0o700)
  }
  for (const { name, type } of batch.remove) {
    if (pace.due) await pace.pause()
    const remove = type === 'folder' ? fs.rmdirSync : fs.unlinkSync
    unless(['ENOENT', 'ENOTEMPTY', 'EEXIST'], () => remove(placeOf(name)))
  }
  for (const { name, replaces } of batch.moves) {
    if (pace.due) await pace.pause()
    if (!replaces && statsOf(name) !== undefined) {
      throw new Error(
        `${shown(name)} is in the way: it is new, excluded, or spelt in another case.`,
      )
    }
    try {
      fs.renameSync(pathOf(stage, name), placeOf(name))
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== 'EXDEV') throw cause
      throw new Error(`${shown(name)} is on another disk: copy its folder by itself.`, { cause })
    }
  }
}

/** Gives an entry's path, having checked that no link has been put in the way to it. */
function checkedPlaces(root: string): (name: string) => string | Buffer {
  const checked = new Set<string>()
  return (name) => {
    const folder = parentOf(name)
    if (!checked.has(folder)) {
      const path = pathOf(root, folder)
      const expected = typeof path === 'string' ? toBytes(path) : path.toString('latin1')
      if (fs.realpathSync.native(path, 'latin1').replaceAll(sep, '/') !== expected) {
        throw new Error(`${path.toString()} changed during the copy.`)
      }
      checked.add(folder)
    }
    return pathOf(root, name)
  }
}

function unless(harmless: string[], action: () => void): void {
  try {
    action()
  } catch (error) {
    if (!harmless.includes((error as NodeJS.ErrnoException).code ?? '')) throw error
  }
}
