import { randomBytes } from 'node:crypto'
import { LinkError } from '../../link/errors.ts'
import type { Link } from '../../link/link.ts'
import { put, remove } from '../../link/protocol/files.ts'
import { Queue } from '../../queue.ts'
import { FileError } from '../errors.ts'
import { mayWrite, type Policy } from '../policy.ts'
import { stale } from './checks.ts'
import { entryOf, sameContent, type Entry } from './entries.ts'
import type { Lookups } from './lookups.ts'
import { windowsNameFault } from './windows-names.ts'

/** What to store, worked out from one state of the file. */
export interface Plan<Outcome> {
  bytes: Buffer
  /** The content of that state, if at hand: only the difference then needs to travel. */
  basis: Buffer | undefined
  /** Whether the file must still be in that state when it is replaced. */
  guarded: boolean
  outcome: Outcome
}

export interface Change<Outcome> {
  path: string
  realPath: string
  policy: Policy
  /** The version that the caller has seen. If it is the one in memory, no look comes first. */
  seenVersion: string | undefined
  signal: AbortSignal | undefined
  plan(entry: Entry): Promise<Plan<Outcome>>
}

/** Below this, copying on the far side costs more than sending. */
const WORTH_SPLICING_BYTES = 32 * 1024
const ATTEMPTS = 5
const MOVED_ON = '9'

/** Replaces files atomically. The far side only checks that what the hub saw still holds. */
export class Writer {
  readonly #link: Link
  readonly #lookups: Lookups
  readonly #queues = new Map<string, Queue>()
  /** Staged by a lane that may have been ended before it could finish. */
  #strays: string[] = []

  constructor(link: Link, lookups: Lookups) {
    this.#link = link
    this.#lookups = lookups
    link.on('line', () => this.#removeStrays())
  }

  /** Changes of one file run in the order asked. */
  async apply<Outcome>(change: Change<Outcome>): Promise<Outcome & { version: string }> {
    const queue = this.#queues.get(change.realPath) ?? new Queue()
    this.#queues.set(change.realPath, queue)
    try {
      return await queue.run(() => this.#attempt(change))
    } finally {
      if (queue.isIdle) this.#queues.delete(change.realPath)
    }
  }

  async #attempt<Outcome>(change: Change<Outcome>): Promise<Outcome & { version: string }> {
    const { path, policy } = change
    if (policy.mode === 'read-only') throw denied(change)
    const known = this.#lookups.memory.entry(path)
    let entry = known?.info?.version === change.seenVersion ? known : undefined
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const fromMemory = entry !== undefined && attempt === 0
      entry ??= await this.#lookups.entry(path)
      let plan: Plan<Outcome>
      try {
        await this.#checkFence(change, entry)
        plan = await change.plan(entry)
      } catch (error) {
        // A refusal has to rest on the file as it is now.
        if (!fromMemory || !(error instanceof FileError)) throw error
        entry = undefined
        continue
      }
      if (change.signal?.aborted) throw new FileError('write aborted', 'FS_ABORTED')
      const { version, now } = await this.#put(path, entry, plan)
      if (version !== undefined) return { ...plan.outcome, version }
      entry = now
    }
    throw stale('write', path)
  }

  async #checkFence(change: Change<unknown>, entry: Entry): Promise<void> {
    const { mode, root } = change.policy
    const fault = this.#lookups.rules.sep === '\\' && windowsNameFault(change.path)
    if (fault) throw FileError.cannot('write', change.path, fault, 'FS_IO_ERROR')
    if (mode === 'danger-full-access') return
    const [{ facts }, realRoot] = await Promise.all([
      this.#link.line(),
      this.#lookups.realRoot(root),
    ])
    if (!mayWrite(mode, realRoot, facts, entry.realPath)) throw denied(change)
  }

  /** Returns no version if the file was no longer as in `entry`, and then nothing was written. */
  async #put(
    path: string,
    entry: Entry,
    { bytes, basis, guarded }: Plan<unknown>,
  ): Promise<{ version?: string; now: Entry }> {
    const { rules, memory, watchList } = this.#lookups
    const { realPath, info } = entry
    const temp = rules.join(rules.dirname(realPath), `.farhand-${randomBytes(8).toString('hex')}`)
    const { head, tail } = guarded && basis ? sharedEnds(basis, bytes) : { head: 0, tail: 0 }
    watchList.noteProbe(path, rules, { foresee: true })
    const args = {
      path,
      real: realPath,
      guard: guarded ? (info?.stamp ?? 'absent') : '',
      checksum: guarded ? (info?.checksum ?? '') : '',
      mode: info?.mode.toString(8) ?? '',
      temp,
      size: bytes.length,
      keepHead: head,
      keepFrom: tail === 0 ? 0 : (basis?.length ?? 0) - tail + 1,
    }
    const reply = await this.#lookups
      .change(put(args, bytes.subarray(head, bytes.length - tail)))
      .catch((error: unknown) => {
        if (!(error instanceof LinkError && error.sent)) throw error
        this.#strays.push(temp)
        const unknown = `Whether "${path}" was written is unknown: it is either untouched or whole, so read it to see.`
        throw new LinkError(`${error.message} ${unknown}`, {
          code: error.code,
          values: error.values,
          sent: true,
          cause: error,
        })
      })
    const { status, words } = reply
    const now = entryOf(reply.now)
    this.#lookups.note(path, now)
    if (status === MOVED_ON) return { now }
    if (status !== '0') throw FileError.fromComplaint('write', path, words)
    // Someone else may have written since the rename. Their version must not pass for ours.
    if (now.info === undefined || !sameContent(now.info.stamp, words))
      return { version: words, now }
    memory.keep(now, bytes)
    return { version: now.info.version, now }
  }

  #removeStrays(): void {
    const strays = this.#strays
    if (strays.length === 0) return
    this.#strays = []
    this.#link.call(remove(strays)).catch(() => this.#strays.push(...strays))
  }
}

function denied({ path, policy }: Change<unknown>): FileError {
  const why = `file access denied under ${policy.mode} mode`
  return FileError.cannot('write', path, why, 'FS_SANDBOX_DENIED')
}

/** How many bytes at each end are unchanged, in whole blocks. */
function sharedEnds(before: Buffer, after: Buffer): { head: number; tail: number } {
  const block = 4096
  const room = Math.min(before.length, after.length)
  const same = (start: number, end: number | undefined): boolean =>
    before.subarray(start, end).equals(after.subarray(start, end))
  let [head, tail] = [0, 0]
  while (head + block <= room && same(head, head + block)) head += block
  while (head + tail + block <= room && same(-tail - block, -tail || undefined)) tail += block
  return head + tail < WORTH_SPLICING_BYTES ? { head: 0, tail: 0 } : { head, tail }
}
