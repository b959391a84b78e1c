/** What a tool will do with the path that it resolves, so that one round trip can serve it. */
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import type { Purpose } from '../../world/files.ts'

export type { Purpose }

/** Of dsh's file tools, with the defaults filled in. */
interface ReadConfig {
  readLimit: number
  readMaxLineLength: number
  readMaxBytes: number
}

/** `config` is that of the plugin that calls. */
export function purposeOf(tool: ToolExecution | undefined, config: unknown): Purpose {
  switch (tool?.name) {
    case 'read':
      return { window: windowOf(tool.arguments, config) }
    case 'write':
      return { forWrite: true, mayGuess: isToolConfig(config) }
    case 'edit':
      return { forWrite: true }
    default:
      return {}
  }
}

/** A read that we do not wholly understand gets the whole file. */
function windowOf(args: unknown, config: unknown): Purpose['window'] {
  if (!isToolConfig(config)) return undefined
  const given = Object(args) as Record<string, unknown>
  const { file_path: _, offset: first = 1, limit: count = config.readLimit, ...unknown } = given
  if (!isCount(first) || !isCount(count) || Object.keys(unknown).length > 0) return undefined
  return { first, count, maxLineLength: config.readMaxLineLength, maxBytes: config.readMaxBytes }
}

function isToolConfig(config: unknown): config is ReadConfig {
  const { readLimit, readMaxLineLength, readMaxBytes } = Object(config) as Partial<ReadConfig>
  return [readLimit, readMaxLineLength, readMaxBytes].every(isCount)
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 1
}
