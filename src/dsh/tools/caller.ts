import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import type {} from '@deepseek-ai/dsh-user-approval'
import { splitAddress } from '../../machines/address.ts'
import { absolutePathOf, type Endpoint } from '../../transfer/endpoint.ts'
import { WriteDenied } from '../../transfer/fence.ts'
import { realHubPath } from '../../transfer/hub/paths.ts'
import { HUB, isHub } from '../../transfer/hub/site.ts'
import type { Policy } from '../../world/policy.ts'
import type { World } from '../../world/world.ts'
import { placeOf } from '../anchor-path.ts'
import type { Hub } from '../hub.ts'

/** A machine's world, or undefined for the hub. */
export type Where = World | undefined

const REFUSALS = {
  rejected: 'The user did not approve this',
  cancelled: 'The request for approval was withdrawn',
  unavailable: 'Outside full access this needs approval, and there is nobody to ask',
}

/** The session behind one tool call: which machine is its own, and what it may do where. */
export class Caller {
  readonly ctx: Context
  readonly hub: Hub
  readonly signal: AbortSignal
  readonly mode: Policy['mode']
  readonly #execution: ToolExecution
  /** Undefined for a local session. */
  readonly #ownId: string | undefined
  readonly #workspace: string

  constructor(ctx: Context, hub: Hub, execution: ToolExecution) {
    this.ctx = ctx
    this.hub = hub
    this.signal = execution.signal
    this.#execution = execution
    const session = execution.agent?.session
    const cwd = session?.header.cwd ?? process.cwd()
    const place = placeOf(cwd)
    this.#ownId = place?.machineId
    this.#workspace = place?.path ?? realHubPath(cwd)
    // Where dsh has no modes, the narrower of the two that allow any work applies.
    this.mode = ctx.get('sandboxPolicy')?.resolve(session && { session }).mode ?? 'workspace-write'
  }

  get agent(): ToolExecution['agent'] {
    return this.#execution.agent
  }

  /** How a command on another machine would run, for the user who approves it. */
  get manner(): string {
    return this.mode === 'read-only' ? 'read-only' : 'with no sandbox'
  }

  /** Only machines that the user has added; the session's own if there is no name. */
  where(name: string | undefined): Where {
    if (name === undefined) {
      return this.#ownId ? this.hub.worldOf({ machineId: this.#ownId }) : undefined
    }
    return isHub(name) ? undefined : this.hub.worlds.get(this.hub.machines.get(name))
  }

  isOwn(where: Where): boolean {
    return where?.machine.id === this.#ownId
  }

  /** The workspace on the session's own machine; elsewhere, the home folder. */
  cwdOn(where: Where): string | undefined {
    return this.isOwn(where) ? this.#workspace : undefined
  }

  /**
   * Another machine has no workspace to confine a call to, so the user's approval of that one call
   * stands in for it. A read-only session stays read-only everywhere.
   */
  policyOn(...places: Where[]): Policy {
    if (places.every((where) => this.isOwn(where)))
      return { mode: this.mode, root: this.#workspace }
    return { mode: this.mode === 'read-only' ? 'read-only' : 'danger-full-access', root: '/' }
  }

  endpoint(text: string): Endpoint {
    if (text.trim() === '') throw new Error('A path is empty.')
    const address = splitAddress(text)
    const world = this.where(address?.login)
    return { world, path: address?.path ?? text, cwd: this.cwdOn(world) }
  }

  /** An endpoint to write to. Refuses before the user is asked in vain. */
  destination(text: string): Endpoint {
    const endpoint = this.endpoint(text)
    if (this.mode === 'read-only') throw new WriteDenied(`${text} cannot be written.`)
    return { ...endpoint, policy: this.policyOn(endpoint.world) }
  }

  /** Returns once the call may act on all these machines. `action` is shown to the user. */
  async approve(places: Where[], action: string): Promise<void> {
    if (!places.every((where) => this.isOwn(where))) await this.ask(action)
  }

  /** Returns once the user has approved, or at once under full access. */
  async ask(action: string): Promise<void> {
    if (this.mode === 'danger-full-access') return
    const { agent, callId, name: toolName, signal } = this.#execution
    const asked =
      agent &&
      this.ctx.get('approval')?.request({ agent, toolName, callId, reason: action, signal })
    const outcome = (await asked) ?? 'unavailable'
    if (outcome !== 'allowed-once') throw new Error(`${REFUSALS[outcome]}, so nothing was done.`)
  }
}

export const nameOf = (where: Where): string => where?.machine.name ?? HUB

/** For a request for approval. On the hub, links are followed first. */
export function shownEndpoint(endpoint: Endpoint): string {
  const { world, path } = endpoint
  return `${nameOf(world)}:${world ? path : realHubPath(absolutePathOf(endpoint))}`
}
