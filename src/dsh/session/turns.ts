/** A remote session's turn starts by reaching its machine, and ends there if that fails. */
import { readFileSync, realpathSync } from 'node:fs'
import { findPackageJSON } from 'node:module'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { LlmError } from '@deepseek-ai/dsh-llm'
import type { Facts } from '../../link/facts.ts'
import type { Callers } from '../callers.ts'
import { isRouted } from '../routers/intercept.ts'
import { servesWeb } from '../start-up.ts'
import type { Workspace } from '../workspace.ts'
import { INSTRUCTION_FILES, ROOT_MARKER, SKILL_FILE, SKILL_FOLDERS } from './probed-names.ts'
import { describeMachine, followRefreshedContexts } from './prompt.ts'
import { fitShellTool } from './shell-tool.ts'
import type { ProjectSkills } from './project-skills.ts'
import { pinWorkingDirectory } from './working-directory.ts'

const SELF_EDITING_TOOLS = ['cordis_define', 'cordis_inspect_list']

/** A turn gets one attempt: its steps share the outcome, and tools report later faults. */
type Arrival = { facts: Facts } | { error: unknown }

export function followTurns(
  ctx: Context,
  callers: Callers,
  skillsOf: (workspace: Workspace) => ProjectSkills,
): void {
  pinWorkingDirectory(ctx, callers)
  followRefreshedContexts(ctx, callers)
  const arrivals = new WeakMap<object, Arrival>()
  ctx.on('session/event', (session, event) => {
    if (event.type === 'turn/start') arrivals.delete(session)
  })

  ctx.on('system-prompt/assemble', async (_, context, next) => {
    const { agent, signal } = context
    const workspace = callers.workspaceOf(agent)
    if (!agent || !workspace) return next()
    let arrival = arrivals.get(agent.session)
    if (!arrival) {
      try {
        checkRouting(ctx, callers, agent)
        checkPreset(agent, workspace)
        arrival = { facts: await arrive(workspace, skillsOf(workspace), signal) }
        arrivals.set(agent.session, arrival)
        const prompts = ctx.get('systemPrompt')
        if ((await fitShellTool(agent, arrival.facts)) && prompts)
          return await prompts.assemble(context)
      } catch (error) {
        arrivals.set(agent.session, (arrival = { error }))
      }
    }
    return describeMachine(await next(), workspace, 'facts' in arrival ? arrival.facts : undefined)
  })

  // Failing any earlier would drop the user's prompt, which only now is in the session's log.
  ctx.on('agent/request', ({ agent }, next) => {
    checkStartedThere(ctx, callers, agent)
    const arrival = arrivals.get(agent.session)
    if (arrival && 'error' in arrival) {
      throw new LlmError((arrival.error as Error).message, 'REMOTE_WORKSPACE')
    }
    // Commands need this, so it is found out while the model thinks. The first one reports a failure.
    const world = callers.hub.worlds.peek(callers.workspaceOf(agent)?.machineId ?? '')
    if (world?.link.state === 'connected') world.account().catch(() => undefined)
    return next()
  })
}

/** Connect, and fetch at once all that dsh is about to ask for one by one. */
async function arrive(
  workspace: Workspace,
  skills: ProjectSkills,
  signal: AbortSignal | undefined,
): Promise<Facts> {
  const { world, rules, path } = workspace
  const facts = await world.connect(signal)
  const names = [ROOT_MARKER, ...INSTRUCTION_FILES, ...SKILL_FOLDERS]
  world.files.watchNames([...names, SKILL_FILE], INSTRUCTION_FILES)
  const probed = workspace
    .ancestors()
    .flatMap((folder) => names.map((name) => rules.join(folder, name)))
  const [, listings] = await Promise.all([
    world.files.prefetch([path, ...probed, ...skills.files()]),
    skills.listAhead(),
  ])
  const info = await world.files.stat(await world.files.resolve(path), signal)
  if (info?.type !== 'directory') {
    throw new Error(
      `${path} is no longer a directory on ${world.machine.name}; restore it, or open another workspace.`,
    )
  }
  await skills.refresh('all', listings)
  return facts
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
      'Update dsh-farhand, or use dsh 0.1.0-rc.8.',
  )
}

/** A dsh that was started for a machine must not work on the hub, however it picks its folder. */
function checkStartedThere(ctx: Context, callers: Callers, agent: Agent): void {
  const place = callers.hub.placeOf(process.cwd())
  if (!place || callers.workspaceOf(agent) || servesWeb(ctx)) return
  throw new LlmError(
    `dsh ${dshVersion()} opened this session in a local folder and not on ${callers.hub.nameOf(place.machineId)}, ` +
      'so nothing was run. Update dsh-farhand, or use dsh 0.1.0-rc.8.',
    'REMOTE_WORKSPACE',
  )
}

function checkPreset(agent: Agent, workspace: Workspace): void {
  if (!SELF_EDITING_TOOLS.some((name) => agent.ctx.get('tools')?.get(name, agent))) return
  throw new Error(
    `This preset changes dsh itself, which does not run on ${workspace.world.machine.name}. ` +
      'Use it in a local workspace, or start a session here with another preset.',
  )
}

function dshVersion(): string {
  const manifest = findPackageJSON('.', realpathSync(process.argv[1] ?? '.'))
  if (manifest === undefined) return '(unknown version)'
  return (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version
}
