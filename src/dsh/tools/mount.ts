import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-system-prompt'
import type { Hub } from '../hub.ts'
import { sayWhatStays } from '../jobs/farewell.ts'
import { JobNews } from '../jobs/news.ts'
import { copyTool } from './copy.ts'
import { execTool } from './exec.ts'
import { fileTool } from './file.ts'
import { forwardTool, proxyNews } from './forward.ts'
import { jobTool } from './job.ts'
import { listTool } from './list.ts'
import { toDefinition, type MachineTool } from './tool.ts'

const GUIDANCE = `The machine_* tools reach the user's other machines, and "hub", the computer that dsh runs on. \
Write a place as name:path, hub:path, or a bare path for this session's own machine. \
For this session's own machine prefer the ordinary tools: any other needs the user's approval, so do a job in few calls. \
After starting a server on a machine, forward its port and give the user the URL. \
Ordinary background jobs on a machine end when dsh does. For work that must outlast this session, such as training or a long build, start a kept job with machine_job, and tell the user its name.`

/** Offers the machine_* tools for as long as there is a machine, and costs no tokens otherwise. */
export function mountTools(root: Context, hub: Hub): void {
  const news = new JobNews(root)
  hub.onArrival.push(
    (agent, place) => news.onArrival(agent, hub.worldOf(place), place.path),
    proxyNews(hub),
  )
  hub.beforeClose.push(() => sayWhatStays(hub, news))
  const tools = [listTool, execTool, jobTool(news), fileTool, copyTool, forwardTool]
  root.inject(['tools', 'systemPrompt'], (ctx) => {
    let disposers: (() => unknown)[] = []
    const update = (): void => {
      if (hasMachines(hub) === disposers.length > 0) return
      for (const dispose of disposers) dispose()
      disposers = disposers.length > 0 ? [] : register(ctx, hub, tools)
    }
    ctx.effect(() => {
      hub.machines.on('change', update)
      return () => void hub.machines.off('change', update)
    })
    update()
  })
}

function register(ctx: Context, hub: Hub, tools: MachineTool[]): (() => unknown)[] {
  return [
    ...tools.map((tool) => ctx.tools.register(toDefinition(tool, ctx, hub))),
    ctx.systemPrompt.section({ name: 'tool:machines', order: 160, text: GUIDANCE }),
  ]
}

function hasMachines(hub: Hub): boolean {
  try {
    return hub.machines.list().length > 0
  } catch {
    // A damaged list must not stop dsh; the tools then say what is wrong with it.
    return true
  }
}
