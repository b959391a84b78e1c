import { randomBytes } from 'node:crypto'
import { LinkError } from '../../link/errors.ts'
import type { Link } from '../../link/link.ts'
import { deleteFile, put, type Changed, type Guard } from '../../link/protocol/changes.ts'
import type { Request } from '../../link/protocol/request.ts'
import { Queue } from '../../queue.ts'
import { FileError } from '../errors.ts'
import { allows, type Policy } from '../policy.ts'
import type { Preparer } from '../prepare.ts'
import { abortable, aborted, checkResolved, stale } from './checks.ts'
import { entryOf, sameContent, type Entry, type FileEntry, type FileRef } from './entries.ts'
import type { Lookups } from './lookups.ts'
import { windowsNameFault } from './windows-names.ts'

/** What to do, worked out from one state of the file. */
export interface Plan<Outcome> {
  /** The new content, or nothing to delete the file. */
  bytes: Buffer | undefined
  /** A file that is being moved here. It gives its attributes, and `basis` is its content. */
  source?: FileEntry
  /** The old content, if at hand: only the difference then needs to travel. */
  basis?: Buffer | undefined
  /** Whether the file must still be in that state when it is changed. */
  guarded: boolean
  outcome: Outcome
}

export interface Change<Outcome> {
  verb: 'write' | 'delete' | 'move'
  ref: FileRef
  policy: Policy
  /** The version that the caller expects. If the hub does too, no look comes first. */
  expected: string | undefined
  signal: AbortSignal | undefined
  plan(entry: Entry): Promise<Plan<Outcome>>
}

/** As `expected`: there should be no such file. */
export const ABSENT = 'absent'

/** Nothing was written, since a path that was resolved without asking leads somewhere else. */
export class WrongGuess extends Error {
  readonly ref: FileRef

  constructor(ref: FileRef) {
    super(`"${ref.path}" leads to "${ref.realPath}"`)
    this.ref = ref
  }
}

/** Below this, copying on the far side costs more than sending. */
const WORTH_SPLICING_BYTES = 32 * 1024
const ATTEMPTS = 5

/** Changes files, each whole or not at all. The far side only checks that what the hub saw still holds. */
export class Writer {
  readonly #link: Link
  readonly #lookups: Lookups
  readonly #account: Pick<Preparer, 'fence' | 'account'>
  readonly #queues = new Map<string, Queue>()

  constructor(link: Link, lookups: Lookups, account: Pick<Preparer, 'fence' | 'account'>) {
    this.#link = link
    this.#lookups = lookups
    this.#account = account
  }

  /** Changes of one file run in the order asked. */
  async apply<Outcome>(change: Change<Outcome>): Promise<Outcome & { version: string }> {
    const { realPath } = change.ref
    const queue = this.#queues.get(realPath) ?? new Queue()
    this.#queues.set(realPath, queue)
    try {
      return await queue.run(() => this.#attempt(change))
    } finally {
      if (queue.isIdle) this.#queues.delete(realPath)
    }
  }

  async checkFence(path: string, realPath: string, policy: Policy): Promise<void> {
    const fault = this.#lookups.rules.sep === '\\' && windowsNameFault(path)
    if (fault) throw FileError.cannot('write', path, fault, 'FS_IO_ERROR')
    if (allows(await this.#account.fence(policy), realPath)) return
    const why = `file access denied under ${policy.mode} mode`
    throw FileError.cannot('write', path, why, 'FS_SANDBOX_DENIED')
  }

  async #attempt<Outcome>(change: Change<Outcome>): Promise<Outcome & { version: string }> {
    const { verb, ref, policy, signal } = change
    const { path } = ref
    let entry = this.#assumed(change)
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const isAssumed = entry !== undefined && attempt === 0
      entry ??= await abortable(verb, signal, () => this.#lookups.entry(path, signal))
      let plan: Plan<Outcome>
      try {
        checkResolved(path, entry)
        if (ref.isGuess && entry.realPath !== ref.realPath)
          throw new WrongGuess({ path, realPath: entry.realPath })
        await this.checkFence(path, entry.realPath, policy)
        plan = await change.plan(entry)
      } catch (error) {
        // A refusal has to rest on the file as it is now.
        if (!isAssumed || !(error instanceof FileError)) throw error
        entry = undefined
        continue
      }
      const { version, now } = await this.#carryOut(change, entry, plan)
      if (version !== undefined) return { ...plan.outcome, version }
      entry = now
    }
    throw stale(verb, path)
  }

  #assumed({ ref, expected }: Change<unknown>): Entry | undefined {
    if (expected === ABSENT) return ref.isGuess && { realPath: ref.realPath }
    const known = this.#lookups.memory.entry(ref.path)
    return known?.info?.version === expected ? known : undefined
  }

  /** Returns no version if the file was no longer as in `entry`, and then nothing was changed. */
  async #carryOut(
    { verb, ref: { path }, signal }: Change<unknown>,
    entry: Entry,
    plan: Plan<unknown>,
  ): Promise<{ version?: string; now: Entry }> {
    const { bytes, guarded } = plan
    const guard = {
      path,
      real: entry.realPath,
      guard: guarded ? (entry.info?.stamp ?? 'absent') : '',
      checksum: guarded ? (entry.info?.checksum ?? '') : '',
    }
    const request = bytes ? await this.#putRequest(guard, entry, plan, bytes) : deleteFile(guard)
    if (signal?.aborted) throw aborted(verb)

    const lookups = this.#lookups
    lookups.watchList.noteProbe(path, lookups.rules, { foresee: true })
    const { status, words, ...reply } = await lookups
      .change(request, signal)
      .catch((error: unknown) => {
        if (error instanceof LinkError && error.sent) throw unknownOutcome(error, path, plan)
        throw signal?.aborted ? aborted(verb) : error
      })
    const now = entryOf(reply.now)
    lookups.note(path, now)
    const lastLine = words.slice(words.lastIndexOf('\n') + 1)
    if (status === 'outdated') return { now }
    if (status === 'failed') throw FileError.fromComplaint(verb, path, words)
    if (status === 'torn') {
      const why = `the machine failed part-way, so the file is damaged; its whole new content is in "${lastLine}"`
      throw FileError.cannot(verb, path, why, 'FS_IO_ERROR')
    }
    // Someone else may have written since. Their version must not pass for ours.
    if (!bytes || now.info === undefined || !sameContent(now.info.stamp, lastLine))
      return { version: lastLine, now }
    lookups.memory.keep(now, bytes)
    return { version: now.info.version, now }
  }

  async #putRequest(
    guard: Guard,
    entry: Entry,
    { source, basis, guarded }: Plan<unknown>,
    bytes: Buffer,
  ): Promise<Request<Changed>> {
    const { rules } = this.#lookups
    const { outputDir } = (await this.#link.line()).facts
    const name = `.farhand-${randomBytes(8).toString('hex')}`
    const { realPath, info } = source ?? entry
    const { head, tail } =
      basis && (guarded || source) ? sharedEnds(basis, bytes) : { head: 0, tail: 0 }
    const args = {
      ...guard,
      temp: rules.join(rules.dirname(entry.realPath), name),
      spare: outputDir === undefined ? '' : rules.join(outputDir, name),
      size: bytes.length,
      basis: info ? realPath : '',
      basisGuard: source?.info.stamp ?? '',
      mode: info?.mode.toString(8) ?? '',
      umask: entry.info ? '' : ((await this.#account.account()).umask ?? ''),
      keepHead: head,
      keepFrom: tail === 0 ? 0 : (basis?.length ?? 0) - tail + 1,
    }
    return put(args, bytes.subarray(head, bytes.length - tail))
  }
}

function unknownOutcome(error: LinkError, path: string, { bytes }: Plan<unknown>): LinkError {
  const unknown = bytes
    ? `Whether "${path}" was written is unknown: it is either untouched or whole, so read it to see.`
    : `Whether "${path}" was deleted is unknown, so look for it.`
  const { code, values } = error
  return new LinkError(`${error.message} ${unknown}`, { code, values, sent: true, cause: error })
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
