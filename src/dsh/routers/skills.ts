/** A remote session's skills: the project's from its machine, the user's own from the hub. */
import type { Context } from '@deepseek-ai/cordis'
import type { SkillDefinition, SkillRegistry, SkillViewOptions } from '@deepseek-ai/dsh-skill'
import type { Callers } from '../callers.ts'
import { ProjectSkills } from '../session/project-skills.ts'
import { Workspace } from '../workspace.ts'
import { LENT_SKILLS } from './find-path.ts'
import { wrap } from './intercept.ts'

/** Returns the one `ProjectSkills` of a workspace. */
export function routeSkills(
  ctx: Context,
  callers: Callers,
): (workspace: Workspace) => ProjectSkills {
  let invalidate: (() => void) | undefined
  // Only a provider may tell dsh that its cached list is out of date.
  ctx.inject(['skills'], (scope) => {
    scope.skills.registerProvider((control) => {
      invalidate = control.invalidate
      return { name: 'farhand', list: async () => [], get: async () => undefined }
    })
  })

  const projects = new Map<string, ProjectSkills>()
  const skillsOf = (workspace: Workspace): ProjectSkills => {
    const known =
      projects.get(workspace.anchor) ?? new ProjectSkills(workspace, () => invalidate?.())
    projects.set(workspace.anchor, known)
    return known
  }

  /** The web UI lists skills outside any session, so here the lookup's cwd names the machine. */
  async function lookUp<T>({ cwd }: SkillViewOptions, work: () => Promise<T>): Promise<T> {
    const workspace = Workspace.at(callers.hub, cwd)
    if (!workspace) return callers.during({ skills: { cwd } }, work)
    const project = skillsOf(workspace)
    // Offline, the last list stands; with none, the loader fails and dsh caches nothing.
    if (
      callers.hub.worlds.peek(workspace.machineId)?.link.state === 'connected' ||
      !callers.initiator()
    ) {
      await project.refresh('riding').catch(() => undefined)
    }
    return callers.during({ skills: { cwd, listing: (folder) => project.listing(folder) } }, work)
  }

  wrap<SkillRegistry>(ctx, 'skills', (stock) => ({
    snapshot: (options = {}) => lookUp(options, () => stock.snapshot(options)),
    async get(name, options = {}) {
      const skill = await lookUp(options, () => stock.get(name, options))
      const workspace = Workspace.at(callers.hub, options.cwd)
      return skill && workspace ? withoutHubPaths(skill, workspace) : skill
    },
  }))
  return skillsOf
}

function withoutHubPaths(skill: SkillDefinition, workspace: Workspace): SkillDefinition {
  if (skill.resourceBase?.kind !== 'directory') return skill
  const path = workspace.mirrored(skill.resourceBase.path)
  if (path !== undefined) return { ...skill, resourceBase: { kind: 'directory', path } }
  const description =
    `its files are on the user's computer. Read one with the read tool as ${LENT_SKILLS}/${skill.name}/` +
    '{relative path}. Commands cannot see them: to run a script, first write a copy to a temporary folder.'
  return { ...skill, resourceBase: { kind: 'opaque', description } }
}
