/** Tells the model where it is. */
import type { Context } from '@deepseek-ai/cordis'
import type { PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import type { Facts } from '../../link/facts.ts'
import { sandboxNote } from '../../world/sandbox/note.ts'
import type { Callers } from '../callers.ts'
import { windowsNote } from '../windows/prompt.ts'
import type { Workspace } from '../workspace.ts'

/** After all of dsh's own sections. */
const SECTION_ORDER = 20_000

const TOOL_NOTES: Partial<Record<Facts['system']['tools'], string>> = {
  busybox: "Its commands are BusyBox's, without GNU options, and bash may be a plain sh. ",
  bsd: "Its commands are BSD's, without GNU options. ",
}

/**
 * Registered, and not added to the assembly, so that it has whatever fields this dsh gives a section.
 * 0.2.3 cannot log one that has no order (packages/core/system-prompt/src/admission.ts at 292efc07).
 */
export function addMachineSection(ctx: Context, callers: Callers): void {
  ctx.inject(['systemPrompt'], ({ systemPrompt }) => {
    systemPrompt.section({
      name: 'farhand:machine',
      order: SECTION_ORDER,
      text: ({ agent }) => (callers.workspaceOf(agent) ? '{{farhand_machine}}' : ''),
    })
  })
}

/** As a variable, in which dsh expands no `{{…}}` that a path or a machine's words may hold. */
export function describeMachine(
  assembly: PromptAssembly,
  workspace: Workspace,
  facts: Facts | undefined,
): PromptAssembly {
  const farhand_machine = facts ? introduction(workspace, facts) : ''
  return { ...assembly, variables: { ...assembly.variables, farhand_machine } }
}

function introduction(workspace: Workspace, facts: Facts): string {
  return (
    `Your workspace is ${workspace.path} on the remote machine ${word(workspace.world.machine.name)} ` +
    `(${word(facts.os)} ${word(facts.arch)}, hostname ${word(facts.hostname)}, user ${word(facts.user)}). ` +
    (facts.system.name === 'windows'
      ? windowsNote(workspace)
      : (TOOL_NOTES[facts.system.tools] ?? '')) +
    'Your file, search and shell tools already act there, for absolute paths too, so do not use ssh to reach it. ' +
    "The user sits at another computer, where this machine's paths and localhost ports do not exist. " +
    "MCP servers and the JavaScript of run_code run on the user's computer, though the tools that run_code calls act here. " +
    sandboxNote(workspace.world.machine, facts)
  )
}

/** A machine describes itself, so its words get no room to instruct the model. */
function word(text: string): string {
  return text.replace(/[^\p{L}\p{N} ._@\\/-]/gu, '').slice(0, 64)
}
