import type { Facts } from '../link/facts.ts'
import { Link } from '../link/link.ts'
import type { Machine } from '../machines/machine.ts'
import type { Asker } from '../ssh/askpass.ts'
import type { Account } from './account/account.ts'
import { Files } from './files.ts'
import { Lookups } from './files/lookups.ts'
import type { Fence, Policy } from './policy.ts'
import { Preparer } from './prepare.ts'
import { Processes } from './processes.ts'
import { Roster, type Farewell } from './processes/roster.ts'
import { Strays } from './processes/strays.ts'
import type { Terminal, TerminalSpec } from './processes/terminal.ts'
import type { SandboxHints } from './sandbox/confine.ts'

/** One machine as a place to work: its files, its processes and its sandbox. */
export class World {
  machine: Machine
  readonly link: Link
  readonly files: Files
  readonly processes: Processes
  /** For our own commands: they wait for no account, and must change no file of a workspace. */
  readonly bare: Processes
  readonly strays: Strays

  readonly #lookups: Lookups
  readonly #roster: Roster
  readonly #preparer: Preparer
  #closing: Promise<Farewell> | undefined

  constructor(machine: Machine, asker: () => Asker | undefined = () => undefined) {
    this.machine = machine
    this.link = new Link(() => this.machine, asker)
    this.#lookups = new Lookups(this.link)
    this.#roster = new Roster(this.link)
    this.strays = new Strays(this.link)
    this.#preparer = new Preparer({
      link: this.link,
      machine: () => this.machine,
      realRoot: (path) => this.#lookups.realRoot(path),
      bareProcesses: () => this.bare,
    })
    this.files = new Files(this.link, this.#lookups, this.#preparer)
    const [link, lookups, roster] = [this.link, this.#lookups, this.#roster]
    const host = { link, lookups, roster, machineName: () => this.machine.name }
    this.processes = new Processes({
      ...host,
      prepare: (command, outdated) => this.#preparer.prepare(command, outdated),
    })
    this.bare = new Processes({
      ...host,
      // They change no file, so they need not end the answers that rode along.
      lookups: new Lookups(link),
      runsChores: true,
      prepare: (command) => this.#preparer.prepareBare(command),
    })
    // Disconnecting is how a person has the start-up files and the tools looked at again.
    link.on('state', () => {
      if (link.state === 'idle') this.#preparer.forget()
    })
  }

  /** How many commands are not known to have ended. It never dials. */
  get runningCommands(): number {
    return this.#roster.running
  }

  async connect(signal?: AbortSignal): Promise<Facts> {
    return (await this.link.line(signal)).facts
  }

  account(): Promise<Account> {
    return this.#preparer.account()
  }

  /** Commands in this workspace are likely, so what they need is found out now. */
  foresee(root: string): void {
    this.#preparer.foresee(root)
  }

  /** What a call under this policy may write here, with this machine's `writable` setting. */
  fence(policy: Policy): Promise<Fence> {
    return this.#preparer.fence(policy)
  }

  /** What was found out, or failed, under the old settings no longer counts. */
  settingsChanged(): void {
    this.#preparer.forget()
    this.link.forgetFailure()
  }

  /** A tool call starts, so nothing learnt before it may answer for it. */
  beginStep(): void {
    this.#lookups.beginStep()
  }

  sandboxHints(): SandboxHints {
    return this.#preparer.sandboxHints()
  }

  spawnTerminal(spec: TerminalSpec): Promise<Terminal> {
    return this.processes.spawnTerminal(spec)
  }

  /** Ends the commands that still run, and removes our folder from the machine. */
  close(): Promise<Farewell> {
    return (this.#closing ??= this.#roster.close())
  }
}
