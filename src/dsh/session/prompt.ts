/** Tells the model where it is, and keeps the hub's folders out of what it is told. */
import type { Context } from '@deepseek-ai/cordis'
import type { AssembleContext, PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import type { Facts } from '../../link/facts.ts'
import type { Callers } from '../callers.ts'
import { wrap } from '../routers/intercept.ts'
import { windowsNote } from '../windows/prompt.ts'
import type { Workspace } from '../workspace.ts'

/** These send the model to dsh's own checkout and web server, which its tools cannot reach. */
const HUB_SECTIONS = new Set(['harness:source', 'app:web-surface'])

const TOOL_NOTES: Partial<Record<Facts['tools'], string>> = {
  busybox: "Its commands are BusyBox's, without GNU options, and bash may be a plain sh. ",
  bsd: "Its commands are BSD's, without GNU options. ",
}

/** dsh expands `{{…}}` in texts but not in variables, so paths and a remote's words go in as variables. */
export function describeMachine(
  assembly: PromptAssembly,
  workspace: Workspace,
  facts: Facts | undefined,
): PromptAssembly {
  const sections = assembly.sections
    .filter(({ name }) => !HUB_SECTIONS.has(name))
    .map((part) => withoutAnchor(part, workspace))
  return {
    ...assembly,
    sections: [...sections, { name: 'farhand:machine', text: '{{farhand_machine}}' }],
    contexts: assembly.contexts.map((part) => withoutAnchor(part, workspace)),
    variables: {
      ...assembly.variables,
      cwd: workspace.path,
      farhand_quoted_cwd: JSON.stringify(workspace.path),
      farhand_machine: facts ? introduction(workspace, facts) : '',
    },
  }
}

interface Refresher {
  refreshContext?: (assembly: PromptAssembly, context?: AssembleContext) => PromptAssembly
}

/** A later dsh writes the contexts afresh before each request, past every listener. */
export function followRefreshedContexts(ctx: Context, callers: Callers): void {
  wrap<Refresher>(ctx, 'systemPrompt', ({ refreshContext }) =>
    refreshContext
      ? {
          refreshContext(assembly, context) {
            const fresh = refreshContext(assembly, context)
            const workspace = callers.workspaceOf(context?.agent)
            if (!workspace) return fresh
            return {
              ...fresh,
              contexts: fresh.contexts.map((part) => withoutAnchor(part, workspace)),
            }
          },
        }
      : {},
  )
}

/** A later dsh marks texts in which it expands nothing. */
function withoutAnchor<Part extends { text: string; interpolate?: boolean }>(
  part: Part,
  { anchor, path }: Workspace,
): Part {
  const [quoted, plain] =
    part.interpolate === false
      ? [JSON.stringify(path), path]
      : ['{{farhand_quoted_cwd}}', '{{cwd}}']
  const text = part.text
    .replaceAll(JSON.stringify(anchor), () => quoted)
    .replaceAll(anchor, () => plain)
  return { ...part, text }
}

function introduction(workspace: Workspace, facts: Facts): string {
  return (
    `Your workspace is ${workspace.path} on the remote machine ${word(workspace.world.machine.name)} ` +
    `(${word(facts.os)} ${word(facts.arch)}, hostname ${word(facts.hostname)}, user ${word(facts.user)}). ` +
    (facts.platform === 'windows' ? windowsNote(workspace) : (TOOL_NOTES[facts.tools] ?? '')) +
    'Your file, search and shell tools already act there, for absolute paths too, so do not use ssh to reach it. ' +
    "The user sits at another computer, where this machine's paths and localhost ports do not exist. " +
    "MCP servers and the JavaScript of run_code run on the user's computer, though the tools that run_code calls act here."
  )
}

/** A machine describes itself, so its words get no room to instruct the model. */
function word(text: string): string {
  return text.replace(/[^\p{L}\p{N} ._@\\/-]/gu, '').slice(0, 64)
}
