import type { Agent, ToolCall } from '../../../test/support/model.ts'
import { median } from './report.ts'

export interface Step {
  /** `run` is never the same twice in a session. */
  call(run: number): ToolCall
  /** An untimed call that comes first, such as the read that an edit needs. */
  after?: (run: number) => ToolCall
  /** A quick wrong answer must not count. */
  gives: RegExp
}

let runCount = 0

/** The median time from the model's call to dsh's next request, or NaN if the answer is wrong. */
export async function timeStep(agent: Agent, step: Step, runs: number): Promise<number> {
  const times: number[] = []
  while (times.length < runs) {
    const run = ++runCount
    if (step.after) await agent.call(...step.after(run))
    const answer = await agent.call(...step.call(run))
    if (!step.gives.test(answer)) {
      console.error(`Wrong answer to ${step.call(run)[0]}: ${answer.slice(0, 300)}`)
      process.exitCode = 1
      return NaN
    }
    times.push(agent.stepMs)
  }
  return median(times)
}

export const bash = (command: string): ToolCall => ['bash', { command, description: 'A command' }]

/** Reads the file's first line, then edits it. The file must start with "marker". */
export function editOf(file_path: string): Step {
  return {
    after: () => ['read', { file_path, limit: 1 }],
    call: (run) => ['edit', { file_path, old_string: 'marker', new_string: `marker${run}.` }],
    gives: /updated/,
  }
}
