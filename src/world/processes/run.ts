import { LinkError } from '../../link/errors.ts'
import type { Link } from '../../link/link.ts'
import type { Outcome } from './spec.ts'
import { ProcessTree } from './tree.ts'

/** dsh takes a PID below 1 for a failed start, so one that no system uses stands in at first. */
const PID_NOT_YET_KNOWN = 2 ** 31 - 1

/** The life of one command, however its streams travel. */
export class Run {
  readonly name: string
  readonly machineName: string
  readonly graceMs: number
  readonly tree: ProcessTree
  readonly done: Promise<Outcome>
  pid = PID_NOT_YET_KNOWN
  settled = false

  readonly #link: Link
  readonly #outcome = Promise.withResolvers<Outcome>()

  constructor(link: Link, name: string, machineName: string, graceMs: number) {
    this.#link = link
    this.name = name
    this.machineName = machineName
    this.graceMs = graceMs
    this.tree = new ProcessTree(link, name, graceMs)
    this.done = this.#outcome.promise
    // A caller that only wants the streams need not look at the outcome.
    this.done.catch(() => undefined)
  }

  get hasStarted(): boolean {
    return this.pid !== PID_NOT_YET_KNOWN && this.pid !== -1
  }

  started(pid: number, treeRoot = pid): void {
    this.tree.started(treeRoot)
    this.pid = pid
  }

  finish(code: number, { treeGone }: { treeGone: boolean }): void {
    this.settle(this.tree.outcome(code))
    // Stop has members in sight that the command's own group does not show.
    if (treeGone && this.tree.sent === undefined) this.tree.markGone()
    else this.tree.follow()
  }

  settle(outcome: Outcome): void {
    this.settled = true
    this.#outcome.resolve(outcome)
  }

  /** Nothing may be left running unseen, so what did start is ended. */
  fail(error: unknown): void {
    this.settled = true
    this.#outcome.reject(error)
    if (this.hasStarted) return this.tree.terminate()
    this.pid = -1
    this.tree.markGone()
  }

  /** The machine knows nothing more of the command. With no reason, it never got the request. */
  vanish(reason: string | undefined): void {
    const message =
      reason === undefined
        ? `The link to ${this.machineName} dropped before the command arrived, so it did not run.`
        : `How the command on ${this.machineName} ended is unknown: ${reason}.`
    this.fail(new LinkError(message, { sent: reason !== undefined }))
  }

  /** Stop and time-outs must return even when the machine cannot be told. */
  giveUpIfUnreachable(): void {
    if (this.settled || !this.tree.stopping || this.#link.state === 'connected') return
    const message =
      `${this.machineName} cannot be reached, so the command's outcome is unknown. ` +
      'It will be stopped when the link is back.'
    this.settled = true
    this.#outcome.reject(new LinkError(message, { sent: true, cause: this.#link.error }))
  }
}
