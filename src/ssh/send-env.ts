// None of the hub's environment goes to a machine, whatever ssh_config's SendEnv says. No option can
// say so: SendEnv only adds to its list, and ssh reads its command line before any file.
import { writeFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { resolveSshConfig, type SshConfig } from './config.ts'
import type { SshTarget } from './target.ts'

export interface Withholding {
  /** For ssh to run in. */
  environment: NodeJS.ProcessEnv
  /** To go after the user's own. */
  options(): string[]
}

/** What Debian and macOS send by default, and no proxy needs. */
const LOCALE = /^(LANG|LC_\w+|COLORTERM|NO_COLOR)$/
const SSH_NEEDS = /^(PATH|HOME|SSH_AUTH_SOCK|SystemRoot|ProgramData)$/i

/**
 * Hides the variables from ssh. A ProxyCommand may need them, though, so where it can, this has ssh
 * read its usual files through one that ends by taking SendEnv back. `file` is where to put that.
 */
export async function withholdEnvironment(
  target: SshTarget,
  config: SshConfig,
  file: string,
): Promise<Withholding> {
  const patterns = config.all('sendenv').map(patternOf)
  const sent = Object.keys(process.env).filter((name) => patterns.some((one) => one.test(name)))
  if (!sent.every((name) => LOCALE.test(name))) {
    const options = (): string[] => {
      // Written each time, since a connection may last longer than files in /tmp do.
      writeFileSync(file, includingConfig(target.sshArgs))
      return ['-F', file]
    }
    const sshArgs = [...target.sshArgs, ...options()]
    const same = (other: SshConfig): boolean =>
      isDeepStrictEqual(
        other.lines,
        config.lines.filter(([keyword]) => keyword !== 'sendenv'),
      )
    // This ssh may keep its files elsewhere, so it is asked whether it sees the same settings.
    if (await resolveSshConfig({ ...target, sshArgs }).then(same, () => false)) {
      return { environment: process.env, options }
    }
  }
  const hidden = sent.filter((name) => !SSH_NEEDS.test(name)).map((name) => [name, undefined])
  return { environment: { ...process.env, ...Object.fromEntries(hidden) }, options: () => [] }
}

function includingConfig(sshArgs: readonly string[]): string {
  const chosen = sshArgs.findLast((_, at) => sshArgs[at - 1] === '-F')
  const files = chosen === undefined ? ['~/.ssh/config', '/etc/ssh/ssh_config'] : [chosen]
  return `${files.map((file) => `Include ${JSON.stringify(file)}\n`).join('')}SendEnv -*\n`
}

function patternOf(pattern: string): RegExp {
  const source = pattern
    .replaceAll(/[^\w*?]/g, '\\$&')
    .replaceAll('?', '.')
    .replaceAll('*', '.*')
  return new RegExp(`^${source}$`)
}
