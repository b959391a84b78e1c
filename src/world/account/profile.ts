import { randomBytes } from 'node:crypto'
import { posix } from 'node:path'
import { parseEnvironment, type Facts } from '../../link/facts.ts'
import { nameFromBytes } from '../../link/names.ts'
import { packagedScript } from '../../packaged.ts'
import { shellQuote } from '../../shell-quote.ts'
import type { Processes } from '../processes.ts'
import { valuesNamed } from './named-values.ts'

/** What the account's terminal has. Most of it stays on the machine, in files that commands read. */
export interface Profile {
  /** Of all its variables. */
  names: string[]
  /** The connection's variables that it removed. */
  removed: string[]
  /** The few that the hub decides by, such as PATH and the locale. */
  values: Record<string, string>
  /** In octal. */
  umask?: string | undefined
  /** The UTF-8 locales that are installed. */
  locales: string[]
  /** A file for sh, with the other variables, the umask and the limits. See report.sh. */
  saved?: string | undefined
  /** A file for bash, with the shell's functions. */
  functions?: string | undefined
}

type Manner = 'interactive' | 'guarded' | 'login' | 'none'

const DEADLINE_MS = 5000
const MAX_BYTES = 1024 * 1024
const TOLD = /^(PATH|TZ|LANG|LC_.*|TMUX_TMPDIR|SCREENDIR)$/
/** What describes that one shell rather than the account, and the variables of our own scripts. */
const IGNORED =
  /^(_|SHLVL|PWD|OLDPWD|PS[0-9]|PROMPT_COMMAND|TERM|LINES|COLUMNS|SHELLOPTS|BASHOPTS|FARHAND_.*)$/

/** Runs the account's start-up files once, as a terminal would. A fault is a sentence. */
export async function captureProfile(
  processes: Processes,
  facts: Facts,
  readsStartUpFiles: boolean,
): Promise<{ profile: Profile; faults: string[] }> {
  // Windows keeps an account's variables in the registry, and sshd has read them from there.
  if (!facts.system.hasSh) return { profile: profileOfConnection(facts), faults: [] }
  const manners: Manner[] = readsStartUpFiles ? ['interactive', 'guarded', 'login'] : []
  let hung = false
  for (const manner of [...manners, 'none'] as const) {
    if (hung && manner === 'guarded') continue
    // Stopping what hung often lets the shell go on to the end.
    const { profile, late } = await capture(processes, facts, manner)
    hung ||= late
    if (profile === undefined) continue
    const faults = readsStartUpFiles ? faultsOf(profile, facts, manner, hung) : []
    return { profile, faults }
  }
  const fault = `Neither ${facts.shell} nor sh could report its environment.`
  return { profile: profileOfConnection(facts), faults: [fault] }
}

function profileOfConnection({ environment }: Pick<Facts, 'environment'>): Profile {
  const values = Object.entries(environment).filter(([name]) => TOLD.test(name))
  const names = Object.keys(environment)
  return { names, removed: [], values: Object.fromEntries(values), locales: [] }
}

function faultsOf({ saved }: Profile, { shell }: Facts, manner: Manner, hung: boolean): string[] {
  if (hung || manner === 'login' || manner === 'none') {
    const lacking = manner === 'none' ? 'a login' : 'an interactive shell'
    return [
      `${shell} hangs or starts another program in its start-up files, so commands may lack ` +
        `what ${lacking} sets, such as additions to PATH.`,
    ]
  }
  return saved === undefined
    ? ["There is no room to save the terminal's environment, so commands get only its PATH."]
    : []
}

async function capture(
  processes: Processes,
  facts: Facts,
  manner: Manner,
): Promise<{ profile: Profile | undefined; late: boolean }> {
  const marker = randomBytes(12).toString('hex')
  const { outputDir } = facts
  // Sandboxed commands may read the output folder, and not the one beside it.
  const saved = outputDir && posix.join(outputDir, `../control/profile-${marker.slice(0, 8)}`)
  const functions = outputDir && posix.join(outputDir, `functions-${marker.slice(0, 8)}`)
  const script = (name: string): string => packagedScript(`src/world/account/${name}.sh`)
  const argv = ['/bin/sh', '-c', script('inherited') + script('capture'), 'sh', manner]
  const deadline = AbortSignal.timeout(DEADLINE_MS)
  const { stdout } = await processes.run(argv, {
    env: {
      SHELL: facts.shell,
      FARHAND_MARKER: marker,
      FARHAND_SAVED: saved ?? '',
      FARHAND_FUNCTIONS: functions ?? '',
      FARHAND_TOLD: TOLD.source,
      FARHAND_IGNORED: IGNORED.source,
      FARHAND_REPORT: script('inherited') + script('report'),
      // A profile may change HOME, and the stamp must not depend on who takes it.
      FARHAND_STAMP: `HOME=${shellQuote(facts.home)}\n${script('stamp')}`,
      FARHAND_LIST_FUNCTIONS: script('list-functions'),
      FARHAND_GUARD: manner === 'guarded' ? script('guard') : '',
    },
    maxBytes: MAX_BYTES,
    // An interactive shell ignores TERM, and an agent that it starts keeps the pipes open.
    graceMs: 200,
    signal: deadline,
  })
  const late = deadline.aborted
  const [, ...reports] = nameFromBytes(stdout).split(`${marker}<`)
  const [report] = reports.findLast((text) => text.includes(`${marker}>`))?.split(marker) ?? []
  if (report === undefined) return { profile: undefined, late }

  const all = valuesNamed(report)
  const isAccounts = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name) && !IGNORED.test(name)
  const names = all('name').filter(isAccounts)
  const kept = new Set(names)
  const profile = {
    names,
    removed: Object.keys(facts.environment).filter((name) => isAccounts(name) && !kept.has(name)),
    values: parseEnvironment(`${all('value').join('\0')}\0`),
    umask: all('umask').find((mask) => /^[0-7]{3,4}$/.test(mask)),
    locales: all('locale'),
    saved: all('saved').includes('variables') ? saved : undefined,
    functions: all('saved').includes('functions') ? functions : undefined,
  }
  return { profile, late }
}
