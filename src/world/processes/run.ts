import { LinkError } from '../../link/errors.ts'
import type { Root } from '../../link/protocol/commands.ts'
import type { Outcome } from './spec.ts'

/** A command goes through these in order, and may skip any but the last two. */
const PHASES = [
  /** Nothing of it is on the machine. */
  'preparing',
  /** It may be running. */
  'sent',
  /** Its PID is known, so it can be stopped. */
  'running',
  /** Its own process is over. Its exit code or the last of its output may be on their way. */
  'exited',
  /** Its outcome is known, or known to be unknown. What it started may still run. */
  'ended',
  /** None of its processes is left, or none is ours to follow. */
  'gone',
] as const

export type Phase = (typeof PHASES)[number]

/** dsh takes a PID below 1 for a failed start, so one that no system uses stands in at first. */
const PID_NOT_YET_KNOWN = 2 ** 31 - 1

/** These have the same number on Linux, macOS and the BSDs. */
const SIGNALS: Record<number, NodeJS.Signals> = {
  1: 'SIGHUP',
  2: 'SIGINT',
  3: 'SIGQUIT',
  4: 'SIGILL',
  5: 'SIGTRAP',
  6: 'SIGABRT',
  8: 'SIGFPE',
  9: 'SIGKILL',
  11: 'SIGSEGV',
  13: 'SIGPIPE',
  14: 'SIGALRM',
  15: 'SIGTERM',
}

export interface Exit {
  /** A supervisor reports a signal as a negative code, or as 128 + n where it could not tell. */
  code: number
  /** We signalled it while it ran. */
  stopped: boolean
  /** What it has left running: nothing, what was meant to stay, or what only outlasted it. */
  leftovers: 'none' | 'detached' | 'attached'
}

/**
 * The life of one command. Its job or its channel reports what happens to it, `followTree` ends
 * its processes, and all that they know of each other is here.
 */
export class Run {
  /** Of its records on the machine. */
  name: string
  readonly graceMs: number
  readonly machineName: () => string
  pid = PID_NOT_YET_KNOWN
  root: Root | undefined
  exit: Exit | undefined
  /** The strongest signal sent so far. */
  signalled: 'SIGTERM' | 'SIGKILL' | undefined

  readonly #end = Promise.withResolvers<Outcome>()
  readonly #early = Promise.withResolvers<never>()
  readonly #stop = new AbortController()
  #phase: Phase = 'preparing'
  #change = Promise.withResolvers<void>()
  #answeredEarly = false

  /** How it truly ended. It rejects if the command could not start, or if that cannot be known. */
  readonly end = this.#end.promise
  /** The same, unless a caller who had it stopped could not be kept waiting. */
  readonly done = Promise.race([this.end, this.#early.promise])
  /** Aborts once somebody wants the command ended. */
  readonly stopping = this.#stop.signal

  constructor(name: string, graceMs: number, machineName: () => string) {
    this.name = name
    this.graceMs = graceMs
    this.machineName = machineName
    // A caller that only wants the streams need not look at the outcome.
    this.done.catch(() => undefined)
  }

  get phase(): Phase {
    return this.#phase
  }

  get wasAnsweredEarly(): boolean {
    return this.#answeredEarly
  }

  /** Settles at the next change of phase, or at Stop. */
  get change(): Promise<void> {
    return this.#change.promise
  }

  hasReached(phase: Phase): boolean {
    return PHASES.indexOf(this.#phase) >= PHASES.indexOf(phase)
  }

  async reached(phase: Phase): Promise<void> {
    while (!this.hasReached(phase)) await this.change
  }

  /** News may come twice and out of order, so a step back is no step. */
  advance(phase: 'sent' | 'exited' | 'gone'): void {
    if (!this.hasReached(phase)) this.#enter(phase)
  }

  started(root: Root, pid = root.pid): void {
    if (this.hasReached('running')) return
    this.root = root
    this.pid = pid
    this.#enter('running')
  }

  /** The one step back: the machine refused the command as prepared, and ran nothing. */
  prepareAgain(): void {
    if (this.hasReached('ended')) return
    this.name += '.again'
    this.root = undefined
    this.#enter('preparing')
  }

  stop(): void {
    this.#stop.abort()
    this.#enter(this.#phase)
  }

  finish(exit: Exit): void {
    if (this.hasReached('ended')) return
    this.exit = exit
    this.#end.resolve(this.#outcome(exit))
    // Stop has members in sight that the command's own group does not show.
    this.#enter(exit.leftovers === 'none' && this.signalled === undefined ? 'gone' : 'ended')
  }

  /** Nothing ran. */
  refuse(error: unknown): void {
    if (this.hasReached('ended')) return
    this.pid = -1
    this.#end.reject(error)
    this.#enter('gone')
  }

  /** Nothing may be left running unseen, so what did start is ended. */
  lose(detail: string): void {
    if (this.hasReached('ended')) return
    const machine = this.machineName()
    const message = `How the command on ${machine} ended is unknown: ${detail}.`
    const values = { machine, detail }
    this.#end.reject(
      new LinkError(message, { code: 'command-outcome-unknown', values, sent: true }),
    )
    this.#stop.abort()
    this.#enter(this.root === undefined ? 'gone' : 'ended')
  }

  /** Stop and time-outs must return even when the machine cannot be told. */
  answerEarly(error: LinkError): void {
    this.#answeredEarly = true
    this.#early.reject(error)
  }

  #enter(phase: Phase): void {
    const change = this.#change
    this.#phase = phase
    this.#change = Promise.withResolvers()
    change.resolve()
  }

  #outcome({ code, stopped }: Exit): Outcome {
    const signal = SIGNALS[code < 0 ? -code : code - 128]
    const ours = stopped && (signal === 'SIGTERM' || signal === this.signalled)
    if (signal !== undefined && (code < 0 || ours)) return { exitCode: null, signal }
    return { exitCode: code < 0 ? 128 - code : code, signal: null }
  }
}

/** How a command ends that was stopped before the machine had it. */
export const STOPPED_UNSENT: Exit = { code: -15, stopped: true, leftovers: 'none' }
