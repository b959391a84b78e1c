/** What the self-test has dsh do, and how it knows where that happened. A check that fails throws. */
import { existsSync, readdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { allows } from '../../../world/policy.ts'
import { SEED_FILE, type Scratch } from './scratch.ts'

export interface Bench {
  scratch: Scratch
  /** What dsh has told the model at the start. */
  context: string
  /** Makes the model call a tool, by default in workspace-write, and gives its result. */
  call: (name: string, args: object, mode?: string) => Promise<string>
}

/** A sentence, if the check cannot be made here or has something to add. */
export type Check = (bench: Bench) => Promise<{ skipped: string } | string | void>

const FULL_ACCESS = 'danger-full-access'
/** The job to stop writes five times a second, or once where `sleep` takes no fractions. */
const STILL_MS = 1500
const START_MS = 30_000

export const CHECKS: Record<string, Check> = {
  async prompt({ scratch, context }) {
    expect(context.includes(scratch.facts.hostname), 'The model was not told of the machine.')
    expect(
      !context.includes(scratch.anchor()?.anchor ?? ''),
      'The model was shown a folder of this computer.',
    )
  },

  async read({ scratch, call }) {
    const result = await call('read', { file_path: scratch.pathOf(SEED_FILE) })
    expect(result.includes(scratch.word), 'It did not give the file on the machine.', result)
  },

  async write({ scratch, call }) {
    const result = await call('write', { file_path: 'new.txt', content: 'one 一\n' })
    await expectFile(scratch, 'new.txt', 'one 一', result)
  },

  async edit({ scratch, call }) {
    const edit = { file_path: scratch.pathOf('new.txt'), old_string: 'one', new_string: 'two' }
    await expectFile(scratch, 'new.txt', 'two 一', await call('edit', edit))
  },

  async search({ scratch, call }) {
    const found = await call('grep', { pattern: scratch.word })
    expect(found.includes(SEED_FILE), 'grep did not find the file on the machine.', found)
    const listed = await call('glob', { pattern: 'seed.*' })
    expect(listed.includes(SEED_FILE), 'glob did not find the file on the machine.', listed)
  },

  async run(bench) {
    const { scratch } = bench
    const result = await command(bench, {
      bash: `tee ran.txt <${SEED_FILE}; exit 7`,
      pwsh: `Copy-Item ${SEED_FILE} ran.txt; Get-Content ran.txt; exit 7`,
    })
    await expectFile(scratch, 'ran.txt', scratch.word, result)
    const whole = result.includes(scratch.word) && /\b7\b/.test(result)
    expect(whole, 'Its output or its exit status did not come back.', result)
  },

  async stop(bench) {
    const { scratch, call } = bench
    // In bash it is a child that writes, since Stop must end the whole tree.
    const beating = {
      bash: '(while echo . >>beat.txt; do sleep 0.2 || sleep 1; done) & wait',
      pwsh: 'while ($true) { Add-Content beat.txt .; Start-Sleep -Milliseconds 200 }',
    }
    const started = await command(bench, beating, { run_in_background: true })
    const job_id = /\b(bash|pwsh)-\w+/.exec(started)?.[0]
    expect(job_id !== undefined, 'No job was started.', started)
    for (const deadline = Date.now() + START_MS; !(await scratch.read('beat.txt'));) {
      expect(Date.now() < deadline, 'The job did not begin on the machine.', started)
      await sleep(100)
    }
    const result = await call('job_kill', { job_id })
    await call('job_output', { job_id, wait: true })
    const before = await scratch.read('beat.txt')
    await sleep(STILL_MS)
    expect(before === (await scratch.read('beat.txt')), 'The job ran on.', result)
  },

  async sandbox(bench) {
    const { scratch, call } = bench
    const { world, workspace } = scratch
    const outside = '../outside.txt'
    const fence = await world.fence({ mode: 'workspace-write', root: workspace })
    const { realPath } = await world.files.resolve(scratch.pathOf(outside))
    if (allows(fence, realPath))
      return { skipped: 'The settings let the agent write in the home folder.' }
    const written = await call('write', { file_path: outside, content: 'out' })
    await expectFile(scratch, outside, undefined, written)

    const { sandbox } = await world.account()
    if (sandbox === 'account') return 'File tools only: the account is set to be the sandbox.'
    const escape = { bash: `echo out >${outside}`, pwsh: `Set-Content ${outside} out` }
    await expectFile(
      scratch,
      outside,
      undefined,
      await command(bench, escape, {}, 'workspace-write'),
    )
    return sandbox
      ? undefined
      : 'Nothing confines commands here, so each needs approval or full access.'
  },

  async hub({ scratch }) {
    const anchor = scratch.anchor()?.anchor
    expect(anchor !== undefined, 'dsh has no folder for the workspace.')
    const strays = readdirSync(anchor).filter((name) => name !== 'AGENTS.md')
    expect(strays.length === 0, `These were written on this computer: ${strays.join(', ')}.`)
    if (scratch.isOnHubToo)
      return { skipped: 'The machine shares its home folder with this computer.' }
    expect(!existsSync(scratch.root), "The machine's folder was made on this computer too.")
    return undefined
  },
}

/** Where nothing confines, only full access lets a command run. */
async function command(
  { scratch, call }: Bench,
  commands: { bash: string; pwsh: string },
  more: object = {},
  mode?: string,
): Promise<string> {
  const tool = scratch.facts.system.name === 'windows' ? 'pwsh' : 'bash'
  const { sandbox } = await scratch.world.account()
  const args = { command: commands[tool], description: 'Self-test', ...more }
  return call(tool, args, mode ?? (sandbox ? undefined : FULL_ACCESS))
}

async function expectFile(
  scratch: Scratch,
  name: string,
  wanted: string | undefined,
  result: string,
): Promise<void> {
  const found = (await scratch.read(name))?.trim()
  const shown = (text?: string): string => (text === undefined ? 'absent' : JSON.stringify(text))
  expect(
    found === wanted,
    `On the machine, ${name} is ${shown(found)}, not ${shown(wanted)}.`,
    result,
  )
}

function expect(holds: boolean, fault: string, result?: string): asserts holds {
  if (holds) return
  throw new Error(result === undefined ? fault : `${fault} The tool said:\n${result.slice(0, 500)}`)
}
