import * as fs from 'node:fs'
import { appendFile, copyFile, rm, writeFile } from 'node:fs/promises'
import { dirname, sep } from 'node:path'
import { toBytes, type Bytes } from '../../bytes.ts'
import { Pace } from '../../pace.ts'
import { newStageName, UNEXPECTED } from '../commit/batch.ts'
import type { Batch, CommitStep, Expected, Receipt } from '../commit/batch.ts'
import { childOf, parentOf, sameContent } from '../entries.ts'
import type { Parcel } from '../site.ts'
import { entryAt } from './list.ts'
import { pathOf, reasonOf } from './paths.ts'
import { setTime, Stage } from './stage.ts'

/** Carries out a batch on the hub's own disk. */
export async function writeBatch(
  batch: Batch,
  parcels: AsyncIterable<Parcel> | Parcel[],
  signal: AbortSignal | undefined,
): Promise<Receipt> {
  if (!fs.existsSync(batch.root)) {
    fs.mkdirSync(dirname(batch.root), { recursive: true })
    fs.mkdirSync(batch.root, { recursive: true, ...(batch.rootMode && { mode: batch.rootMode }) })
  }
  const disk = new HubDisk(batch.root)
  const pace = new Pace(signal)
  try {
    await disk.run(batch.open, pace)
    await new Stage(batch, pace).fill(batch.staged, parcels)
    await disk.run(batch.commit, pace)
  } finally {
    await disk.run(batch.close, new Pace(undefined))
  }
  await disk.run(batch.settle, pace)
  return disk.receipt
}

class HubDisk {
  readonly receipt: Receipt = { refused: new Map(), rewritten: new Map() }
  readonly #root: string

  constructor(root: string) {
    this.#root = root
  }

  async run(steps: CommitStep[] = [], pace: Pace): Promise<void> {
    for (const step of steps) {
      if (pace.due) await pace.pause()
      await this.#take(step)
    }
  }

  #take(step: CommitStep): Promise<void> | void {
    const { name } = step
    const path = this.#path(name)
    switch (step.do) {
      case 'verify':
        return verify(path)
      case 'stage':
        return fs.mkdirSync(path, 0o700)
      case 'discard':
        return rm(path, { recursive: true, force: true })
      case 'carry':
        return carry(this.#path(step.from), path)
      case 'chmod':
        return fs.lstatSync(path).isSymbolicLink() ? undefined : fs.chmodSync(path, step.mode)
      case 'chown':
        return fs.lchownSync(path, step.owner.uid, step.owner.gid)
      case 'keepAccessList':
        return // Node cannot read one.
      case 'touch':
        return touch(path, step.mtimeMs)
      case 'prepend':
        return this.#prepend(name, step.from, step.mode)
      case 'rename':
        return this.#attempt(name, step.expected, () => fs.renameSync(this.#path(step.from), path))
      case 'rewrite':
        return this.#rewrite(name, step.from, step.expected)
      case 'unlink':
        return this.#attempt(name, step.expected, () => fs.unlinkSync(path))
      case 'rmdir':
        return this.#attempt(name, 'anything', () => fs.rmdirSync(path))
    }
  }

  /** Nothing may be awaited between the check and the action. */
  async #attempt(name: Bytes, expected: Expected, action: () => unknown): Promise<void> {
    try {
      if (expected !== 'anything') {
        const now = entryAt(this.#root, name)
        const isAsExpected = expected === 'absent' ? !now : now && sameContent(now, expected)
        if (!isAsExpected) return void this.receipt.refused.set(name, UNEXPECTED)
      }
      await action()
    } catch (error) {
      this.receipt.refused.set(name, reasonOf(error))
    }
  }

  async #prepend(name: Bytes, head: Bytes, mode: number): Promise<void> {
    const [path, spare] = [this.#path(name), this.#spareBeside(name)]
    const { mtimeMs } = fs.statSync(path)
    await copyFile(this.#path(head), spare, fs.constants.COPYFILE_FICLONE)
    fs.chmodSync(spare, 0o600)
    await appendFile(spare, fs.createReadStream(path) as never)
    fs.chmodSync(spare, mode)
    setTime(spare, mtimeMs)
    fs.renameSync(spare, path)
  }

  async #rewrite(name: Bytes, from: Bytes, expected: Expected): Promise<void> {
    const [path, staged, spare] = [this.#path(name), this.#path(from), this.#spareBeside(from)]
    // A second copy shows that the disk has room, before the old file is touched.
    await copyFile(staged, spare)
    fs.unlinkSync(spare)
    await this.#attempt(name, expected, async () => {
      const flag = fs.constants.O_WRONLY | fs.constants.O_TRUNC | fs.constants.O_NOFOLLOW
      await writeFile(path, fs.createReadStream(staged), { flag })
      touch(path, fs.statSync(staged).mtimeMs)
      this.receipt.rewritten.set(name, fs.statSync(path).mtimeMs)
    })
  }

  #spareBeside(name: Bytes): string | Buffer {
    return this.#path(childOf(parentOf(name), newStageName()))
  }

  #path(name: Bytes): string | Buffer {
    return pathOf(this.#root, name)
  }
}

function verify(path: string | Buffer): void {
  const expected = typeof path === 'string' ? toBytes(path) : path.toString('latin1')
  if (fs.realpathSync.native(path, 'latin1').replaceAll(sep, '/') !== expected) {
    throw new Error(`${path.toString()} changed during the copy.`)
  }
}

function carry(from: string | Buffer, to: string | Buffer): void {
  const stats = fs.lstatSync(from, { throwIfNoEntry: false })
  // Through a link of either kind, a file outside the tree would be added to.
  if (!stats?.isFile() || stats.nlink > 1) return
  fs.chmodSync(from, 0o600)
  fs.renameSync(from, to)
}

/** Only an owner may set a time, which is no reason to fail. */
function touch(path: string | Buffer, mtimeMs: number): void {
  try {
    setTime(path, mtimeMs)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error
  }
}
