// How changes reach a destination, on the hub and on a machine alike:
//
// 1. All of a batch arrives before any of it is used. Each file waits in a stage inside the folder
//    that it goes to, and so on that folder's disk. A new folder waits there with all its contents.
// 2. A file is renamed into place, with the owner and group of the one that it replaces. Where only
//    root could give it those, the old file is rewritten from the whole staged copy instead.
// 3. Each name is checked just before its own step. Nothing is replaced that was not listed, and
//    where the destination has work of its own, nothing that has changed since.
// 4. Deletions come last, once all else has landed. Only a name that is in the way goes earlier.
// 5. If a batch of one large file is cut, what has arrived is kept as a part, to be added to later.
import { toText, type Bytes } from '../../bytes.ts'
import { byName, childOf, foldersAbove, isFile, isFolder, parentOf, totalSize } from '../entries.ts'
import type { Ownership, TreeEntry } from '../entries.ts'
import type { TreeChanges } from '../plan/changes.ts'
import type { Tree } from '../site.ts'
import { newStageName, type Batch, type CommitStep, type Expected } from './batch.ts'
import { mayHavePart, partNameOf } from './parts.ts'

/** What the destination holds already of the files that are sent, by their names. */
export interface Held {
  /** Those of which only an end arrives. What goes before it is their part, or else the old file. */
  tails: Map<Bytes, { size: number; followsPart: boolean }>
  /** Those that have a part, even if it is of no use. */
  parts: Map<Bytes, unknown>
}

export interface RuledBatch {
  batch: Batch
  /** The entries that it deletes. */
  removed: TreeEntry[]
  /** The part that it leaves if it fails. */
  part: Bytes | undefined
  stagedName(this: void, name: Bytes): Bytes
  /** The name whose renaming brings this one: itself, or a new folder above it. */
  movedWith(this: void, name: Bytes): Bytes
}

export class CommitRules {
  readonly #from: Tree
  readonly #to: Tree
  readonly #chmod: TreeEntry[]
  readonly #isShared: boolean
  readonly #doomed: Set<Bytes>
  /** Entries to delete, by the folded name of the new entry whose way they are in; '' for the rest. */
  readonly #removals: Map<string, TreeEntry[]>
  /** Folders whose time or mode is to be set again at the end. */
  readonly #disturbed = new Set<Bytes>([''])

  /** @param isShared Whether the destination has work of its own, as in a sync. */
  constructor(from: Tree, to: Tree, { send, chmod, remove }: TreeChanges, isShared: boolean) {
    this.#from = from
    this.#to = to
    this.#chmod = chmod
    this.#isShared = isShared
    this.#doomed = new Set(remove.map(({ name }) => name))
    const coming = new Set(remove.length > 0 ? send.map(({ name }) => folded(name)) : [])
    this.#removals = Map.groupBy(remove.toSorted(byName).reverse(), ({ name }) => {
      const doomed = [name, ...foldersAbove(name)].filter((above) => this.#doomed.has(above))
      return doomed.map(folded).findLast((above) => coming.has(above)) ?? ''
    })
  }

  /** A file that goes on from its part must be alone in its slice. */
  batchOf(
    slice: TreeEntry[],
    { tails, parts }: Held,
    { isLast, mayDelete }: { isLast: boolean; mayDelete: boolean },
  ): RuledBatch {
    const entries = slice.filter(({ name }) => name !== '')
    const { stage, movedWith, stagedName } = stagingOf(entries)
    const moved = entries.filter(({ name }) => movedWith(name) === name)
    const ways = new Set(this.#doomed.size > 0 ? moved.map(({ name }) => folded(name)) : [])
    const inTheWay = [...ways].flatMap((way) => this.#removals.get(way) ?? [])
    const leftOver = (isLast && mayDelete && this.#removals.get('')) || []
    const removed = [...inTheWay, ...leftOver]

    const stages = parentsOf(moved).map((folder) => childOf(folder, stage))
    const folders = parentsOf([...moved, ...removed])
    const verifying = folders.map((name): CommitStep => ({ do: 'verify', name }))
    const locked = folders.flatMap((name) => this.#to.entries.get(name) ?? []).filter(isLocked)
    this.#noteDisturbed(folders, entries)
    const hasGrown = ({ name }: TreeEntry): boolean => tails.get(name)?.followsPart === false
    const placing = moved.flatMap((entry) => this.#placing(entry, stage, hasGrown(entry)))
    const useless = moved.filter(({ name }) => parts.has(name) && !tails.has(name))
    const large = entries.length === 1 && entries.find((one) => mayHavePart(one) && !hasGrown(one))
    const keeping = large ? keepingPart(large, stagedName, tails.has(large.name)) : undefined
    const only = (...kinds: CommitStep['do'][]): CommitStep[] =>
      kinds.flatMap((kind) => placing.filter((step) => step.do === kind))
    const root = this.#from.entries.get('')
    const batch: Batch = {
      root: this.#to.root,
      rootMode: root && unlocked(root).mode,
      open: [
        ...verifying,
        ...locked.map(unlocked).map(chmodOf),
        ...useless.map(({ name }): CommitStep => ({ do: 'discard', name: partNameOf(name) })),
        ...stages.map((name): CommitStep => ({ do: 'stage', name })),
        ...(keeping?.open ?? []),
      ],
      resumed: keeping?.resumed,
      // A folder must be writable to be renamed or filled.
      staged: entries
        .filter((entry) => !isFile(entry))
        .map((entry) => ({ ...unlocked(entry), name: stagedName(entry.name) })),
      commit: [
        ...verifying,
        ...only('prepend', 'keepAccessList', 'chown'),
        ...this.#removing(inTheWay),
        ...only('rename', 'rewrite'),
        ...(keeping?.commit ?? []),
        ...this.#removing(leftOver),
      ],
      close: [
        ...(keeping?.close ?? []),
        ...stages.map((name): CommitStep => ({ do: 'discard', name })),
        ...locked.filter(({ name }) => !this.#doomed.has(name)).map(chmodOf),
      ],
      settle: isLast ? this.#settling() : [],
      bytes: totalSize(entries.map((entry) => tails.get(entry.name) ?? entry)),
      members: entries.length,
    }
    return { batch, removed, part: keeping?.part, stagedName, movedWith }
  }

  #placing(entry: TreeEntry, stage: Bytes, hasGrown: boolean): CommitStep[] {
    const { name, mode } = entry
    const from = stagedAt(name, name, stage)
    const old = this.#doomed.has(name) ? undefined : this.#to.entries.get(name)
    const expected = old ? this.#expected(old, hasGrown) : 'absent'
    const steps: CommitStep[] = hasGrown ? [{ do: 'prepend', name: from, from: name, mode }] : []
    const { user, entries, base } = this.#to
    if (user && old && isFile(old) && isFile(entry)) {
      if (!mayGive(user, old)) return [...steps, { do: 'rewrite', name, from, expected }]
      // A mode shows an access list's widest rights as the group's, which would gain them without it.
      if (mode === old.mode && mode & 0o070) steps.push({ do: 'keepAccessList', name, stage })
      // A new file takes its group from the account or from its folder.
      const folder = entries.get(parentOf(name)) ?? base.entry
      const comesRight = old.uid === user.uid && old.gid === user.gid && old.gid === folder.gid
      if (!comesRight) steps.push({ do: 'chown', name: from, owner: old })
    }
    return [...steps, { do: 'rename', name, from, expected }]
  }

  /** Contents come before their folders. */
  #removing(entries: TreeEntry[]): CommitStep[] {
    return [
      ...entries
        .filter((entry) => !isFolder(entry))
        .map((old): CommitStep => ({
          do: 'unlink',
          name: old.name,
          expected: this.#expected(old),
        })),
      ...entries.filter(isFolder).map(({ name }): CommitStep => ({ do: 'rmdir', name })),
    ]
  }

  #expected(old: TreeEntry, isBuiltOn: boolean = false): Expected {
    return this.#isShared || isBuiltOn ? old : 'anything'
  }

  #noteDisturbed(folders: Bytes[], entries: TreeEntry[]): void {
    for (const folder of folders) this.#disturbed.add(folder)
    for (const entry of entries) {
      if (isLocked(entry)) this.#disturbed.add(entry.name)
      // tar makes links that point outwards last of all.
      if (/^\/|\.\./.test(entry.target ?? '')) this.#disturbed.add(parentOf(entry.name))
    }
  }

  #settling(): CommitStep[] {
    const isNew = ({ name }: TreeEntry): boolean => this.#to.entries.get(name)?.type !== 'folder'
    const disturbed = [...this.#disturbed]
      .flatMap((name) => this.#from.entries.get(name) ?? [])
      .filter(isFolder)
    // A shared folder keeps its own time, by which a sync tells a deletion from a restore.
    const timed = this.#isShared ? disturbed.filter(isNew) : disturbed
    const modes = [...this.#chmod, ...disturbed.filter(isNew)].sort((a, b) => byName(b, a))
    return [
      ...parentsOf([...timed, ...modes]).map((name): CommitStep => ({ do: 'verify', name })),
      ...timed.map(({ name, mtimeMs }): CommitStep => ({ do: 'touch', name, mtimeMs })),
      ...modes.map(chmodOf),
    ]
  }
}

/** What a batch of one large file does besides. The part is in the stage while it is added to. */
function keepingPart(
  file: TreeEntry,
  stagedName: RuledBatch['stagedName'],
  isResumed: boolean,
): Pick<Batch, 'open' | 'resumed' | 'commit' | 'close'> & { part: Bytes } {
  const [part, staged] = [partNameOf(file.name), stagedName(file.name)]
  return {
    part,
    open: isResumed ? [{ do: 'carry', name: staged, from: part }] : [],
    resumed: isResumed ? { ...file, name: staged } : undefined,
    // It is still there after a rewrite or a refusal.
    commit: [{ do: 'discard', name: staged }],
    close: [{ do: 'carry', name: part, from: staged }],
  }
}

function stagingOf(
  entries: TreeEntry[],
): Pick<RuledBatch, 'stagedName' | 'movedWith'> & { stage: Bytes } {
  const stage = newStageName()
  const tops = new Map<Bytes, Bytes>()
  for (const { name } of entries) tops.set(name, tops.get(parentOf(name)) ?? name)
  const movedWith = (name: Bytes): Bytes => tops.get(name) ?? name
  return { stage, movedWith, stagedName: (name) => stagedAt(name, movedWith(name), stage) }
}

function stagedAt(name: Bytes, movedWith: Bytes, stage: Bytes): Bytes {
  const leafAt = movedWith.lastIndexOf('/') + 1
  return `${name.slice(0, leafAt)}${stage}/${name.slice(leafAt)}`
}

const mayGive = (user: NonNullable<Tree['user']>, { uid, gid }: Ownership): boolean =>
  user.uid === 0 || (user.uid === uid && user.groups.includes(gid))

/** A name as a disk that ignores case and accents' spelling sees it. */
const folded = (name: Bytes): string => toText(name).normalize().toLowerCase()

const parentsOf = (entries: TreeEntry[]): Bytes[] => [
  ...new Set(entries.map(({ name }) => parentOf(name))),
]
const isLocked = (entry: TreeEntry): boolean => isFolder(entry) && (entry.mode & 0o700) !== 0o700
const unlocked = (entry: TreeEntry): TreeEntry =>
  isLocked(entry) ? { ...entry, mode: entry.mode | 0o700 } : entry
const chmodOf = ({ name, mode }: TreeEntry): CommitStep => ({ do: 'chmod', name, mode })
