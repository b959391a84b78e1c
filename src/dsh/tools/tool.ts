import type { Context } from '@deepseek-ai/cordis'
import { sandboxDenialMarker } from '@deepseek-ai/dsh-sandbox'
import { defineTool } from '@deepseek-ai/dsh-tools'
import type {
  InferArgs,
  ParameterSchemaSpec,
  ToolCallView,
  ToolDefinition,
} from '@deepseek-ai/dsh-tools'
import { WriteDenied } from '../../transfer/fence.ts'
import type { Hub } from '../hub.ts'
import { Caller } from './caller.ts'

/** A tool whose answer is text. */
export interface MachineTool<Spec extends ParameterSchemaSpec = ParameterSchemaSpec> {
  name: string
  description: string
  parameters: Spec
  /** The call's card in dsh's interface. */
  present(args: InferArgs<Spec>): ToolCallView
  run(args: InferArgs<Spec>, caller: Caller): Promise<string>
}

/** Types `args` from `parameters`. */
export function machineTool<const Spec extends ParameterSchemaSpec>(
  tool: MachineTool<Spec>,
): MachineTool {
  return tool as unknown as MachineTool
}

export function toDefinition(tool: MachineTool, ctx: Context, hub: Hub): ToolDefinition {
  const { name, description, parameters } = tool
  return defineTool({
    name,
    description,
    parameters,
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    presentCall: (args) => tool.present(args),
    async execute(args, execution) {
      // dsh lets these pass, and a misspelt dry_run would then be a real run.
      const unknown = Object.keys(args).find((key) => !Object.hasOwn(parameters, key))
      if (unknown !== undefined) {
        throw new Error(
          `There is no argument "${unknown}": use ${Object.keys(parameters).join(', ')}.`,
        )
      }
      const caller = new Caller(ctx, hub, execution)
      try {
        return await tool.run(args, caller)
      } catch (cause) {
        const denied =
          cause instanceof WriteDenied || (cause as { code?: unknown }).code === 'FS_SANDBOX_DENIED'
        if (!denied) throw cause
        throw new Error(`${sandboxDenialMarker(caller.mode)} ${(cause as Error).message}`, {
          cause,
        })
      }
    },
  })
}

export function checkRange(name: string, value: number, lowest: number, highest: number): number {
  if (value >= lowest && value <= highest) return value
  throw new Error(`${name} must be from ${lowest} to ${highest}, not ${value}.`)
}
