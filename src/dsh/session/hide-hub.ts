/** Keeps the hub's folders and addresses out of what a remote session's model is told. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import { placeOf } from '../anchor-path.ts'

/**
 * These send the model to dsh's own checkout and web server, which its tools cannot reach. From
 * 0.2.1 each is a context as well (packages/context/harness-dev-context/src/index.ts at 032cd273).
 */
const HUB_PARTS = new Set(['harness:source', 'app:web-surface'])

/** A later dsh marks the texts in which it expands nothing. */
interface Part {
  name: string
  text?: string
  interpolate?: boolean
}

/** dsh expands `{{…}}` in texts but not in variables, so the true path goes in as a variable. */
export function hideHub(assembly: PromptAssembly, agent: Agent | undefined): PromptAssembly {
  const anchor = agent?.session.header.cwd
  const path = placeOf(anchor)?.path
  if (anchor === undefined || path === undefined) return assembly

  const withTruePath = <Each extends Part>(part: Each): Each => {
    if (part.text === undefined) return part
    const [quoted, plain] =
      part.interpolate === false
        ? [JSON.stringify(path), path]
        : ['{{farhand_quoted_cwd}}', '{{cwd}}']
    const text = part.text
      .replaceAll(JSON.stringify(anchor), () => quoted)
      .replaceAll(anchor, () => plain)
    return { ...part, text }
  }
  const shown = <Each extends Part>(parts: Each[]): Each[] =>
    parts.filter(({ name }) => !HUB_PARTS.has(name)).map(withTruePath)
  return {
    ...assembly,
    sections: shown(assembly.sections),
    contexts: shown(assembly.contexts),
    variables: { ...assembly.variables, cwd: path, farhand_quoted_cwd: JSON.stringify(path) },
  }
}
