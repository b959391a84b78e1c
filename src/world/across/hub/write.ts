import * as fs from 'node:fs'
import { copyFile, rm, writeFile } from 'node:fs/promises'
import { dirname, sep } from 'node:path'
import { Pace } from '../../pace.ts'
import { toBytes, toText } from '../../search/scan.ts'
import { foldersAbove, parentOf, STAGE_PREFIX } from '../entries.ts'
import type { Entry } from '../entries.ts'
import type { Batch, Parcel } from '../site.ts'
import { pathOf, versionOf } from './paths.ts'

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
    await fill(stage, batch.staged, parcels, pace)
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

/**
 * Everything is created exclusively, and links last, so that nothing is written through a link
 * even where the disk takes two names for the same.
 */
async function fill(
  stage: string,
  staged: Entry[],
  parcels: AsyncIterable<Parcel>,
  pace: Pace,
): Promise<void> {
  const made = new Set([''])
  const makeFolder = (name: string): void => {
    if (made.has(name)) return
    for (const folder of [name, ...foldersAbove(name)].reverse()) {
      if (!made.has(folder)) fs.mkdirSync(pathOf(stage, folder))
      made.add(folder)
    }
  }
  for await (const parcel of parcels) {
    if (pace.due) await pace.pause()
    const { entry } = parcel
    const path = pathOf(stage, entry.name)
    makeFolder(parentOf(entry.name))
    if ('sameAs' in parcel) {
      await copyFile(pathOf(stage, parcel.sameAs), path, fs.constants.COPYFILE_EXCL)
    } else if (Buffer.isBuffer(parcel.content)) {
      writeSmall(path, parcel.content, entry)
      continue
    } else {
      await writeFile(path, parcel.content, { flag: 'wx' })
    }
    fs.chmodSync(path, entry.mode)
    setTime(path, entry)
  }
  for (const { name, type } of staged) makeFolder(type === 'folder' ? name : parentOf(name))
  for (const entry of staged.filter(({ type }) => type === 'link')) {
    fs.symlinkSync(Buffer.from(entry.target!, 'latin1'), pathOf(stage, entry.name))
    setTime(pathOf(stage, entry.name), entry)
  }
  for (const entry of staged.filter(({ type }) => type === 'folder')) {
    fs.chmodSync(pathOf(stage, entry.name), entry.mode)
    setTime(pathOf(stage, entry.name), entry)
  }
}

/** By descriptor, which spares two walks of the path for each of many thousand files. */
function writeSmall(path: string | Buffer, content: Buffer, entry: Entry): void {
  const descriptor = fs.openSync(path, 'wx')
  try {
    fs.writeFileSync(descriptor, content)
    fs.fchmodSync(descriptor, entry.mode)
    fs.futimesSync(descriptor, Date.now() / 1000, secondsOf(entry))
  } finally {
    fs.closeSync(descriptor)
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

function setTime(path: string | Buffer, entry: Entry): void {
  fs.lutimesSync(path, Date.now() / 1000, secondsOf(entry))
}

/** Node takes a negative time for "now". */
const secondsOf = ({ mtimeMs }: Entry): number => Math.max(0, mtimeMs) / 1000

function unless(harmless: string[], action: () => void): void {
  try {
    action()
  } catch (error) {
    if (!harmless.includes((error as NodeJS.ErrnoException).code ?? '')) throw error
  }
}
