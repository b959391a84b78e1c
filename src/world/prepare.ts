import type { Link } from '../link/link.ts'
import { unlessAborted } from '../link/waiting.ts'
import type { Machine } from '../machines/machine.ts'
import { probeAccount, type Account } from './account/account.ts'
import {
  accountVariables,
  allNames,
  asEntries,
  connectionVariables,
  holdBack,
  layered,
  loadProfile,
  oddNamesPrefix,
} from './account/environment.ts'
import { withAvailableShell, withFunctions } from './account/shells.ts'
import { fenceOf, type Fence, type Policy } from './policy.ts'
import type { Processes } from './processes.ts'
import type { Command, Prepared } from './processes/spec.ts'
import {
  confinementFor,
  sandboxHints,
  type Confinement,
  type SandboxHints,
} from './sandbox/confine.ts'
import { findRepository } from './sandbox/survey.ts'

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
  /** By workspace. */
  readonly #repositories = new Map<string, Promise<string | undefined>>()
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
    this.#probed = undefined
    this.#repositories.clear()
  }

  /** Finds out what a command in this workspace will need. That command reports any failure. */
  foresee(root: string): void {
    void Promise.allSettled([this.account(), this.#confinement({ mode: 'workspace-write', root })])
  }

  async fence(policy: Policy): Promise<Fence> {
    const host = this.#host
    const { facts } = await host.link.line()
    return fenceOf(policy, facts, host.machine().writable, (path) => host.realRoot(path))
  }

  sandboxHints(): SandboxHints {
    return sandboxHints(this.#probed)
  }

  /** `outdated` is an earlier result for this command, which found the start-up files changed. */
  async prepare(command: Command, outdated?: Prepared): Promise<Prepared> {
    // Commands that start together all find the change, and one new look serves them all.
    const stale = this.#probed?.profile.saved
    if (stale && outdated?.prelude?.includes(stale)) this.forget()
    const [account, confinement] = await unlessAborted(
      Promise.all([this.account(), command.policy && this.#confinement(command.policy)]),
      command.signal,
    )
    const { facts } = await this.#host.link.line(command.signal)
    const { profile } = account
    const shell = withFunctions(withAvailableShell(command.argv, account, facts), profile.functions)
    const variables = layered(
      facts,
      accountVariables(profile, this.#host.machine(), facts, command),
      shell.variables,
      command.env,
      confinement?.variables,
    )
    const held = confinement && holdBack(allNames(profile, facts), variables)
    return {
      argv: [
        ...(confinement?.prefix ?? []),
        ...(held?.prefix ?? []),
        ...oddNamesPrefix(variables, facts),
        ...shell.argv,
      ],
      cwd: command.cwd,
      prelude: loadProfile(profile, outdated !== undefined) + (held?.prelude ?? ''),
      environment: asEntries(held?.variables ?? variables, facts),
    }
  }

  async prepareBare({ argv, cwd, env }: Command): Promise<Prepared> {
    const { facts } = await this.#host.link.line()
    const variables = layered(facts, connectionVariables(facts), env)
    return { argv, cwd, environment: asEntries(variables, facts) }
  }

  async #confinement(policy: Policy): Promise<Confinement | undefined> {
    const { name, confinement, env } = this.#host.machine()
    if (policy.mode === 'danger-full-access' || confinement === 'account') return undefined
    const { root } = policy
    const [{ facts }, account, fence, repository] = await Promise.all([
      this.#host.link.line(),
      this.account(),
      this.fence(policy),
      policy.mode === 'workspace-write' ? this.#repository(root) : undefined,
    ])
    if (fence.mode === 'danger-full-access') return undefined
    const variables = { ...account.profile.values, ...env }
    return confinementFor(account, { fence, root, repository, facts, variables }, name)
  }

  async #repository(root: string): Promise<string | undefined> {
    const { facts } = await this.#host.link.line()
    if (facts.system.name !== 'posix') return undefined
    const finding = this.#repositories.get(root) ?? findRepository(this.#host.bareProcesses(), root)
    this.#repositories.set(root, finding)
    finding.catch(() => this.#repositories.delete(root))
    return finding
  }
}
