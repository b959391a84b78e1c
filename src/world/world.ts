import { randomBytes } from 'node:crypto'
import type { Facts } from '../link/facts.ts'
import { Link } from '../link/link.ts'
import { settlesWithin, unlessAborted } from '../link/waiting.ts'
import type { Machine } from '../machines/machine.ts'
import type { Asker } from '../ssh/askpass.ts'
import { probeAccount, type Account } from './account/account.ts'
import { inheritedEnvironment, layered, withEnvironment } from './account/environment.ts'
import { withAvailableShell } from './account/shells.ts'
import { Files } from './files.ts'
import { Lookups } from './files/lookups.ts'
import { Processes } from './processes.ts'
import { Roster } from './processes/roster.ts'
import type { Command, Prepared } from './processes/spec.ts'
import type { Terminal, TerminalSpec } from './processes/terminal.ts'
import { confiningPrefix, sandboxHints, type SandboxHints } from './sandbox/confine.ts'

/** dsh allows its plugins five seconds to close. What is left after the first wait is killed. */
const CLOSE_GRACE_MS = 1500
const GOODBYE_MS = 2500

/** One machine as a place to work: its files, its processes and its sandbox. */
export class World {
  machine: Machine
  readonly link: Link
  readonly files: Files
  readonly processes: Processes

  readonly #lookups: Lookups
  readonly #roster: Roster
  /** For the commands that find out about the account. */
  readonly #bareProcesses: Processes
  #probing: Promise<Account> | undefined
  #probed: Account | undefined
  #closing: Promise<void> | undefined

  constructor(machine: Machine, asker: () => Asker | undefined = () => undefined) {
    this.machine = machine
    this.link = new Link(() => this.machine, asker)
    this.#lookups = new Lookups(this.link)
    this.#roster = new Roster(this.link)
    this.files = new Files(this.link, this.#lookups)
    const [link, lookups, roster] = [this.link, this.#lookups, this.#roster]
    const host = { link, lookups, roster, machineName: () => this.machine.name }
    this.processes = new Processes({ ...host, prepare: (command) => this.#prepare(command) })
    this.#bareProcesses = new Processes({
      ...host,
      // They change no file, so they need not end the answers that rode along.
      lookups: new Lookups(link),
      prepare: (command) => this.#prepareBare(command),
    })
    // Disconnecting is how a person has the start-up files and the tools looked at again.
    link.on('state', () => {
      if (link.state === 'idle') this.#probing = undefined
    })
  }

  async connect(signal?: AbortSignal): Promise<Facts> {
    return (await this.link.line(signal)).facts
  }

  account(): Promise<Account> {
    this.#probing ??= this.connect()
      .then((facts) => probeAccount(this.link, this.#bareProcesses, this.machine, facts))
      .then(
        (account) => (this.#probed = account),
        (error: unknown) => {
          this.#probing = undefined
          throw error
        },
      )
    return this.#probing
  }

  /** What was found out, or failed, under the old settings no longer counts. */
  settingsChanged(): void {
    this.#probing = undefined
    this.link.forgetFailure()
  }

  /** A tool call starts, so nothing learnt before it may answer for it. */
  beginStep(): void {
    this.#lookups.beginStep()
  }

  sandboxHints(): SandboxHints {
    return sandboxHints(this.#probed)
  }

  spawnTerminal(spec: TerminalSpec): Promise<Terminal> {
    return this.processes.spawnTerminal(spec)
  }

  /** Puts a long tool result where the model can read it. It lasts until `close`. */
  async saveSpill(name: string, text: string): Promise<string> {
    const { outputDir } = await this.connect()
    if (outputDir === undefined) throw new Error(`No folder on ${this.machine.name} is writable.`)
    const fileName = `${randomBytes(6).toString('hex')}-${name.replaceAll(/[^\w.-]/g, '_')}`
    const path = this.#lookups.rules.join(outputDir, fileName.slice(0, 200))
    const policy = { mode: 'danger-full-access', root: outputDir } as const
    this.#lookups.assumeAbsent(path)
    await this.files.writeText({ path, realPath: path }, text, { kind: 'createIfAbsent' }, policy)
    return path
  }

  /** Ends every process and leaves nothing on the machine. If it is out of reach, the lease does. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      await settlesWithin(this.#roster.terminateAll(), CLOSE_GRACE_MS)
      await this.link.close(GOODBYE_MS)
      this.#roster.abandonAll('the connection to it was closed')
    })()
    return this.#closing
  }

  async #prepare(command: Command): Promise<Prepared> {
    const account = await unlessAborted(this.account(), command.signal)
    const facts = await this.connect(command.signal)
    const inherited = inheritedEnvironment(facts, account.loginChanges)
    const wanted = layered(facts, inherited, this.machine.env, command.env)
    const argv = withAvailableShell(command.argv, account, facts)
    const prepared = withEnvironment({ argv, cwd: command.cwd }, wanted, facts)
    if (command.policy === undefined || command.policy.mode === 'danger-full-access')
      return prepared
    const policy = { ...command.policy, root: await this.#lookups.realRoot(command.policy.root) }
    const prefix = confiningPrefix(policy, account, facts, this.machine.name)
    return { ...prepared, argv: [...prefix, ...prepared.argv] }
  }

  async #prepareBare(command: Command): Promise<Prepared> {
    const facts = await this.connect()
    return withEnvironment(command, { ...facts.environment, ...command.env }, facts)
  }
}
