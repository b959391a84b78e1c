import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-system-prompt'
import type { Hub } from '../hub.ts'
import { copyTool } from './copy.ts'
import { execTool } from './exec.ts'
import { fileTool } from './file.ts'
import { forwardTool } from './forward.ts'
import { listTool } from './list.ts'
import { toDefinition } from './tool.ts'

const TOOLS = [listTool, execTool, fileTool, copyTool, forwardTool]

const GUIDANCE = `The machine_* tools reach the user's other machines, and "hub", the computer that dsh runs on. \
Write a place as name:path, hub:path, or a bare path for this session's own machine. \
For this session's own machine prefer the ordinary tools: any other needs the user's approval, so do a job in few calls. \
After starting a server on a machine, forward its port and give the user the URL.`

/** Offers the machine_* tools for as long as there is a machine, and costs no tokens otherwise. */
export function mountTools(root: Context, hub: Hub): void {
  root.inject(['tools', 'systemPrompt'], (ctx) => {
    let disposers: (() => unknown)[] = []
    const update = (): void => {
      if (hasMachines(hub) === disposers.length > 0) return
      for (const dispose of disposers) dispose()
      disposers = disposers.length > 0 ? [] : register(ctx, hub)
    }
    ctx.effect(() => {
      hub.machines.on('change', update)
      return () => void hub.machines.off('change', update)
    })
    update()
  })
}

function register(ctx: Context, hub: Hub): (() => unknown)[] {
  return [
    ...TOOLS.map((tool) => ctx.tools.register(toDefinition(tool, ctx, hub))),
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
