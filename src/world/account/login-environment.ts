import { randomBytes } from 'node:crypto'
import { parseEnvironment, type Facts } from '../../link/facts.ts'
import { nameFromBytes } from '../../link/names.ts'
import { packagedText } from '../../packaged.ts'
import type { Processes } from '../processes.ts'

const DEADLINE_MS = 5000
const MAX_BYTES = 1024 * 1024
/** What describes that one shell, rather than the account. */
const SHELL_STATE =
  /^(_|SHLVL|PWD|OLDPWD|PS\d|PROMPT_COMMAND|TERM|LINES|COLUMNS|SHELLOPTS|BASHOPTS)$/

export interface LoginEnvironment {
  /** Only what the start-up files changed, so that the rest follows each new connection. */
  changes: Record<string, string>
  umask: string | undefined
  faults: string[]
}

/** Runs the account's start-up files once, as a terminal would, for the PATH of nvm and the like. */
export async function captureLoginEnvironment(
  processes: Processes,
  facts: Facts,
): Promise<LoginEnvironment> {
  const interactive = await capture(processes, facts, '-i')
  if (interactive.changes && !interactive.late)
    return { ...interactive, changes: interactive.changes, faults: [] }
  // Stopping what hung often lets the shell go on to the end.
  const { changes, umask } = interactive.changes ? interactive : await capture(processes, facts, '')
  const fault =
    `${facts.shell} hangs or starts another program in its start-up files, so commands may lack ` +
    `what ${changes ? 'an interactive shell' : 'a login'} sets, such as additions to PATH.`
  return { changes: changes ?? {}, umask, faults: [fault] }
}

async function capture(
  processes: Processes,
  facts: Facts,
  interactive: '-i' | '',
): Promise<{
  changes: Record<string, string> | undefined
  umask: string | undefined
  late: boolean
}> {
  const marker = randomBytes(12).toString('hex')
  const script = packagedText('src/world/account/login-environment.sh')
  const deadline = AbortSignal.timeout(DEADLINE_MS)
  const { stdout } = await processes.run(['/bin/sh', '-c', script, 'sh', marker, interactive], {
    env: { SHELL: facts.shell },
    maxBytes: MAX_BYTES,
    // An interactive shell ignores TERM, and an agent that it starts keeps the pipes open.
    graceMs: 200,
    signal: deadline,
  })
  const [, listing = '', after] = nameFromBytes(stdout).split(marker)
  const changed = Object.entries(parseEnvironment(listing)).filter(
    ([name, value]) => value !== facts.environment[name] && !SHELL_STATE.test(name),
  )
  const changes = after === undefined ? undefined : Object.fromEntries(changed)
  return { changes, umask: /^[0-7]{3,4}/.exec(after ?? '')?.[0], late: deadline.aborted }
}
