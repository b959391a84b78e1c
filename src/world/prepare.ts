import type { Link } from '../link/link.ts'
import { unlessAborted } from '../link/waiting.ts'
import type { Machine } from '../machines/machine.ts'
import { probeAccount, type Account } from './account/account.ts'
import { inheritedEnvironment, layered, withEnvironment } from './account/environment.ts'
import { withAvailableShell } from './account/shells.ts'
import { fenceOf, type Fence, type Policy } from './policy.ts'
import type { Processes } from './processes.ts'
import type { Command, Prepared } from './processes/spec.ts'
import { confiningPrefix, sandboxHints, type SandboxHints } from './sandbox/confine.ts'

export interface PreparerHost {
  link: Link
  machine(): Machine
  /** Of a workspace or another folder to write in. */
  realRoot(path: string): Promise<string>
  /** For the commands that find out about the account. They are prepared by `prepareBare`. */
  bareProcesses(): Processes
}

/** Knows the account on one machine, and gives each command its environment and its sandbox. */
export class Preparer {
  readonly #host: PreparerHost
  #probing: Promise<Account> | undefined
  #probed: Account | undefined

  constructor(host: PreparerHost) {
    this.#host = host
  }

  account(): Promise<Account> {
    const host = this.#host
    this.#probing ??= host.link
      .line()
      .then(({ facts }) => probeAccount(host.link, host.bareProcesses(), host.machine(), facts))
      .then(
        (account) => (this.#probed = account),
        (error: unknown) => {
          this.#probing = undefined
          throw error
        },
      )
    return this.#probing
  }

  /** The account is looked at afresh when it is next needed. */
  forget(): void {
    this.#probing = undefined
  }

  async fence(policy: Policy): Promise<Fence> {
    const host = this.#host
    const { facts } = await host.link.line()
    return fenceOf(policy, facts, host.machine().writable, (path) => host.realRoot(path))
  }

  sandboxHints(): SandboxHints {
    return sandboxHints(this.#probed)
  }

  async prepare(command: Command, outdated?: Prepared): Promise<Prepared> {
    if (outdated) this.forget()
    const account = await unlessAborted(this.account(), command.signal)
    const { facts } = await this.#host.link.line(command.signal)
    const machine = this.#host.machine()
    const inherited = inheritedEnvironment(facts, account.loginChanges)
    const wanted = layered(facts, inherited, machine.env, command.env)
    const argv = withAvailableShell(command.argv, account, facts)
    const prepared = withEnvironment({ argv, cwd: command.cwd }, wanted, facts)
    const fence = command.policy && (await this.fence(command.policy))
    if (fence === undefined || fence.mode === 'danger-full-access') return prepared
    const prefix = confiningPrefix(fence, account, facts, machine.name)
    return { ...prepared, argv: [...prefix, ...prepared.argv] }
  }

  async prepareBare(command: Command): Promise<Prepared> {
    const { facts } = await this.#host.link.line()
    return withEnvironment(command, { ...facts.environment, ...command.env }, facts)
  }
}
