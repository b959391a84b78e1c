/** Who is calling a provider. Arguments alone cannot tell: `/etc/hostname` exists on every machine. */
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import type { DirEntry } from '../world/files.ts'
import { placeOf } from './anchor-path.ts'
import type { Hub } from './hub.ts'
import { Workspace } from './workspace.ts'

/** dsh's skill loader at work for a cwd, perhaps with no session at all. */
export interface SkillLookup {
  cwd: string | undefined
  /** A project skill folder's entries, if they have been fetched already. */
  listing?: (path: string) => readonly DirEntry[] | undefined
}

/** A call that belongs on a machine. With neither `tool` nor `skills`, dsh asks for itself. */
export interface Caller {
  workspace: Workspace
  agent: Agent | undefined
  tool?: ToolExecution
  skills?: SkillLookup
}

type Activity = { agent: Agent | undefined; over: boolean } & (
  { tool: ToolExecution } | { skills: SkillLookup }
)

export class Callers {
  readonly #activity = new AsyncLocalStorage<Activity>()
  readonly #requestCwd = new AsyncLocalStorage<string>()
  readonly #ctx: Context
  readonly hub: Hub

  constructor(ctx: Context, hub: Hub) {
    this.#ctx = ctx
    this.hub = hub
  }

  workspaceOf(agent: Agent | undefined): Workspace | undefined {
    return Workspace.at(this.hub, agent?.session.header.cwd)
  }

  /** The agent on whose behalf this code runs, as far as dsh tells. */
  initiator(): Agent | undefined {
    return this.#ctx.get('agents')?.currentInitiator?.()
  }

  async during<T>(
    what: { tool: ToolExecution } | { skills: SkillLookup },
    work: () => Promise<T>,
  ): Promise<T> {
    const activity: Activity = { ...what, agent: this.initiator(), over: false }
    try {
      return await this.#activity.run(activity, work)
    } finally {
      activity.over = true
    }
  }

  /** Serve a request that is about the workspace at `cwd`, though no session may be calling. */
  duringRequest<T>(cwd: string | undefined, work: () => T): T {
    return cwd !== undefined && placeOf(cwd) ? this.#requestCwd.run(cwd, work) : work()
  }

  /** The session decides. Only where there is none, as in a web request, do `hubPaths` decide. */
  current(hubPaths: readonly unknown[] = []): Caller | undefined {
    const initiator = this.initiator()
    const stored = this.#activity.getStore()
    // A subagent, or the turn that a finished job wakes, descends from a tool call but is not in it.
    const activity = stored?.agent === initiator && !stored?.over ? stored : undefined
    const agent = (activity && 'tool' in activity ? activity.tool.agent : undefined) ?? initiator
    const candidates =
      activity && 'skills' in activity
        ? [activity.skills.cwd]
        : agent
          ? [agent.session.header.cwd]
          : [...hubPaths, this.#requestCwd.getStore()]
    for (const candidate of candidates) {
      const workspace = typeof candidate === 'string' && Workspace.at(this.hub, candidate)
      if (workspace) return { ...activity, workspace, agent }
    }
    return undefined
  }
}
