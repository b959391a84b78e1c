/** A remote session's turn starts by reaching its machine, and ends there if that fails. */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Facts } from '../../link/facts.ts'
import type { Callers } from '../callers.ts'
import { dshVersion, UPDATE_ADVICE } from '../dsh-version.ts'
import { isRouted } from '../routers/intercept.ts'
import type { Workspace } from '../workspace.ts'
import { hideHub } from './hide-hub.ts'
import { noticeMessage, type Notice } from './notice.ts'
import { INSTRUCTION_FILES, ROOT_MARKER, SKILL_FILE, SKILL_FOLDERS } from './probed-names.ts'
import type { ProjectSkills } from './project-skills.ts'
import { addMachineSection, describeMachine } from './prompt.ts'
import { refuseTurns } from './refusal.ts'
import { fitShellTools } from './shell-tool.ts'

/** Not `cordis_inspect`, which the standard preset of a later dsh has too. */
const SELF_EDITING_TOOLS = ['cordis_define', 'cordis_inspect_list']

/** A turn gets one attempt: its steps share the outcome, and tools report later faults. */
type Arrival = { facts: Facts; notices: Notice[]; fault?: never } | { facts?: never; fault: string }

export function followTurns(
  ctx: Context,
  callers: Callers,
  skillsOf: (workspace: Workspace) => ProjectSkills,
): void {
  addMachineSection(ctx, callers)
  fitShellTools(ctx, callers)
  const arrivals = new WeakMap<object, Arrival>()
  ctx.on('session/event', (session, event) => {
    if (event.type === 'turn/start') arrivals.delete(session)
  })
  refuseTurns(ctx, (agent) => arrivals.get(agent.session)?.fault)

  async function attempt(agent: Agent, workspace: Workspace, signal?: AbortSignal) {
    const askForNews = () => Promise.all(callers.hub.onArrival.map((ask) => ask(agent, workspace)))
    try {
      checkRouting(ctx, callers, agent)
      checkPreset(agent, workspace)
      return await arrive(workspace, skillsOf(workspace), askForNews, signal)
    } catch (error) {
      return { fault: (error as Error).message }
    }
  }

  ctx.on('system-prompt/assemble', async (_, { agent, signal }, next) => {
    const workspace = callers.workspaceOf(agent)
    if (!agent || !workspace) return next()
    const arrival = arrivals.get(agent.session) ?? (await attempt(agent, workspace, signal))
    arrivals.set(agent.session, arrival)
    return describeMachine(hideHub(await next(), agent), workspace, arrival.facts)
  })

  ctx.on(
    'agent/pre-step',
    async ({ agent, messages }, next) => {
      const arrival = arrivals.get(agent.session)
      const workspace = callers.workspaceOf(agent)
      if (!arrival || !workspace) return next()
      // From 0.1.5 a failed look for the project's root would end the turn here, with the prompt lost
      // (packages/context/agent-instructions/src/files.ts at 802da1f9).
      if (!arrival.facts) return next().catch(() => ({ kind: 'enter', messages }))
      const step = await next()
      // Commands need this, so it is found out while the model thinks. The first one reports a failure.
      const world = callers.hub.worlds.peek(workspace.machineId)
      if (world?.link.state === 'connected') world.foresee(workspace.path)
      if (step.kind !== 'enter' || step.messages.length === 0) return step
      const news = arrival.notices.splice(0).map((notice) => noticeMessage(agent, notice))
      return { ...step, messages: [...step.messages, ...news] }
    },
    { prepend: true },
  )
}

/** Connect, and fetch at once all that dsh is about to ask for one by one. */
async function arrive(
  workspace: Workspace,
  skills: ProjectSkills,
  askForNews: () => Promise<(Notice | undefined)[]>,
  signal: AbortSignal | undefined,
): Promise<Arrival> {
  const { world, rules, path } = workspace
  const facts = await world.connect(signal)
  const names = [ROOT_MARKER, ...INSTRUCTION_FILES, ...SKILL_FOLDERS]
  world.files.watchNames([...names, SKILL_FILE], INSTRUCTION_FILES)
  const probed = workspace
    .ancestors()
    .flatMap((folder) => names.map((name) => rules.join(folder, name)))
  const [, listings, news] = await Promise.all([
    world.files.prefetch([path, ...probed, ...skills.files()]),
    skills.listAhead(),
    askForNews(),
  ])
  const info = await world.files.stat(await world.files.resolve(path), signal)
  if (info?.type !== 'directory') {
    throw new Error(
      `${path} is no longer a directory on ${world.machine.name}; restore it, or open another workspace.`,
    )
  }
  await skills.refresh('all', listings)
  return { facts, notices: news.filter((notice) => notice !== undefined) }
}

/** A later dsh may lack what routing stands on. Its remote sessions must not start at all. */
function checkRouting(ctx: Context, callers: Callers, agent: Agent): void {
  const unrouted = ['fs', 'subprocess', 'sandbox'].find((name) => {
    const service = ctx.get(name) as object | undefined
    return service !== undefined && !isRouted(service)
  })
  const lack = callers.initiator() === agent ? unrouted && `ctx.${unrouted}` : 'the calling session'
  if (lack === undefined) return
  throw new Error(
    `dsh-farhand cannot follow ${lack} in dsh ${dshVersion()}, so remote workspaces are off. ` +
      UPDATE_ADVICE,
  )
}

function checkPreset(agent: Agent, workspace: Workspace): void {
  if (!SELF_EDITING_TOOLS.some((name) => agent.ctx.get('tools')?.get(name, agent))) return
  throw new Error(
    `This preset changes dsh itself, which does not run on ${workspace.world.machine.name}. ` +
      'Use it in a local workspace, or start a session here with another preset.',
  )
}
