import { homedir } from 'node:os'
import type {} from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-sandbox'
import type {} from '@deepseek-ai/dsh-subprocess'
import { execOnAll } from '../../exec/exec.ts'
import { groupResults, statusOf, type ExecResult } from '../../exec/results.ts'
import { machineTarget, powershellArgv, type ExecTarget } from '../../exec/target.ts'
import { selectMachines, splitSelectors } from '../../machines/select.ts'
import type { Policy } from '../../world/policy.ts'
import { HUB, isHub } from '../../transfer/hub/site.ts'
import { nameOf, type Caller, type Where } from './caller.ts'
import { checkRange, machineTool, type MachineTool } from './tool.ts'

/** All machines' output together; the groups share it equally. */
const MAX_OUTPUT_CHARACTERS = 32_000
const DEFAULT_TIMEOUT_SECONDS = 60

export const execTool: MachineTool = machineTool({
  name: 'machine_exec',
  description:
    'Run a shell command on machines in parallel, starting in the home folder. Identical outputs are grouped.',
  parameters: {
    machines: {
      type: 'string',
      required: true,
      description: '"web1,db", "fleet-*" or "@tag,!web3"',
    },
    command: { type: 'string', required: true },
    timeout_seconds: { type: 'number', description: `Default ${DEFAULT_TIMEOUT_SECONDS}` },
  },
  present: ({ machines, command }) => ({
    card: 'terminal',
    title: command,
    description: `On ${machines}`,
  }),
  async run({ machines, command, timeout_seconds = DEFAULT_TIMEOUT_SECONDS }, caller) {
    const timeoutMs = checkRange('timeout_seconds', timeout_seconds, 1, 3600) * 1000
    const places = placesOf(splitSelectors(machines), caller)
    await caller.approve(
      places,
      `Run on ${places.map(nameOf).join(', ')}, ${caller.manner}: ${command}`,
    )
    // What was approved runs alike everywhere, on the session's own machine too.
    const cwd = places.length === 1 ? caller.cwdOn(places[0]) : undefined
    const policy = caller.policyOn(...places)
    const targets = places.map((world) =>
      world ? machineTarget(world, { cwd, policy }) : hubTarget(caller, policy, cwd),
    )
    const options = { timeoutMs, maxBytes: MAX_OUTPUT_CHARACTERS, signal: caller.signal }
    const groups = groupResults(await execOnAll(targets, command, options))
    caller.signal.throwIfAborted()
    const share = Math.floor(MAX_OUTPUT_CHARACTERS / groups.length)
    return groups
      .map(
        ({ machines, result }) =>
          `[${machines.join(', ')}: ${statusOf(result)}]${outputOf(result, share)}`,
      )
      .join('\n')
  },
})

function placesOf(selectors: string[], { hub }: Caller): Where[] {
  const machines = selectMachines(
    hub.machines,
    selectors.filter((selector) => !isHub(selector)),
  )
  const worlds = machines.map((machine) => hub.worlds.get(machine))
  return selectors.some(isHub) ? [undefined, ...worlds] : worlds
}

/** dsh's own providers, called on behalf of no session so that they stay on the hub. */
function hubTarget({ ctx }: Caller, { mode }: Policy, cwd: string = homedir()): ExecTarget {
  return {
    name: HUB,
    start: (command, spec) =>
      ctx.get('agents')!.withoutInitiator(async () => {
        const plain =
          process.platform === 'win32'
            ? powershellArgv('powershell', command)
            : ['bash', '-c', command]
        const { argv } =
          mode === 'danger-full-access'
            ? { argv: plain }
            : // Later versions of dsh answer with a promise.
              await Promise.resolve(
                ctx.get('sandbox')!.confine(plain, { mode, workspaceRoot: cwd }),
              )
        return ctx
          .get('subprocess')!
          .spawn({ ...spec, stdio: { ...spec.stdio, stdin: 'ignore' }, argv, cwd })
      }),
  }
}

function outputOf({ stdout, stderr, truncated }: ExecResult, limit: number): string {
  const errors = tail(stderr.trimEnd(), Math.max(limit / 2, limit - stdout.length))
  const output = tail(stdout.trimEnd(), limit - errors.length)
  const isCut =
    truncated || output.length + errors.length < stdout.trimEnd().length + stderr.trimEnd().length
  const parts = [
    isCut && '[only the end of the output is shown]',
    output,
    errors && `[stderr]\n${errors}`,
  ]
  return parts.map((part) => (part ? `\n${part}` : '')).join('')
}

function tail(text: string, length: number): string {
  return text.slice(Math.max(0, text.length - Math.floor(length))).toWellFormed()
}
