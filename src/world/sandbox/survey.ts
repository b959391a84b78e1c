import { randomBytes } from 'node:crypto'
import { parseEnvironment, type Facts } from '../../link/facts.ts'
import { nameFromBytes } from '../../link/names.ts'
import { packagedScript } from '../../packaged.ts'
import { valuesNamed } from '../account/named-values.ts'
import type { Processes } from '../processes.ts'

/** What the runners need to know of a machine. */
export interface Survey {
  /** Absolute paths by name, empty for one that is missing. */
  programs: Partial<Record<string, string>>
  /** Paths of the runners' scripts, which then need not travel with each command. */
  savedScripts: string[]
  arch: string
  uid: number
  /** Below 1 where the kernel has no Landlock. */
  landlockVersion: number
  /** Whether the account can change the kernel's settings through /proc. */
  isKernelWritable: boolean
  /** The account's own copies of the files that ssh includes, as enter.sh's `show` takes them. */
  sshConfigCopies: string[]
}

const SCRIPTS = {
  'enter.sh': ['enter.sh'],
  'unshare.pl': ['calls.pl', 'unshare.pl'],
  'landlock.pl': ['calls.pl', 'landlock.pl'],
}
type ScriptName = keyof typeof SCRIPTS
const MAX_BYTES = 64 * 1024

export async function survey(processes: Processes, { outputDir, arch }: Facts): Promise<Survey> {
  // New names each time, as a command may be reading the last survey's copies.
  const copies = outputDir && `${outputDir}/sandbox-${randomBytes(3).toString('hex')}`
  const scripts = (Object.keys(SCRIPTS) as ScriptName[]).flatMap((name) => [name, textOf(name)])
  const all = valuesNamed(await output(processes, 'survey.sh', [copies ?? '', ...scripts]))
  return {
    programs: parseEnvironment(all('program').join('\0')),
    savedScripts: all('saved'),
    arch,
    uid: Number(all('uid')[0]),
    landlockVersion: Number(all('landlock')[0] ?? 0),
    isKernelWritable: all('kernel').length > 0,
    sshConfigCopies: all('copy'),
  }
}

/** The arguments that make sh or Perl run a script. */
export function scriptArgs({ savedScripts }: Survey, name: ScriptName): string[] {
  const path = savedScripts.find((saved) => saved.endsWith(`.${name}`))
  if (path !== undefined) return [path]
  return name.endsWith('.sh') ? ['-c', textOf(name), name] : ['-e', textOf(name)]
}

function textOf(name: ScriptName): string {
  return SCRIPTS[name].map((part) => packagedScript(`src/world/sandbox/${part}`)).join('')
}

/** The real path of the folder that a commit in this workspace writes to. */
export async function findRepository(
  processes: Processes,
  root: string,
): Promise<string | undefined> {
  return (await output(processes, 'repository.sh', [root])) || undefined
}

async function output(processes: Processes, name: string, args: string[]): Promise<string> {
  const script = packagedScript(`src/world/sandbox/${name}`)
  const argv = ['/bin/sh', '-c', script, 'sh', ...args]
  return nameFromBytes((await processes.run(argv, { maxBytes: MAX_BYTES })).stdout)
}
