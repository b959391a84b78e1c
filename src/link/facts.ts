import type { Reply } from './frames.ts'

/** What a machine says about itself when a lane starts. */
export interface Facts {
  /** Which shell and sandbox commands get. Path rules follow `os`. */
  platform: 'posix' | 'windows'
  os: string
  arch: string
  hostname: string
  user: string
  home: string
  shell: string
  tools: 'gnu' | 'busybox' | 'bsd' | 'powershell'
  /** Real paths. */
  tempDirs: string[]
  /** The private folder of this account, or nothing where no folder is writable. */
  stateDir: string | undefined
  /** Within `stateDir`: commands' output and spills, which the model may read. */
  outputDir: string | undefined
  /** What sshd and the login shell gave this connection. */
  environment: Record<string, string>
}

export interface Greeting {
  facts: Facts
  /** PID, start time and boot: what the next lane needs to retire this one. */
  identity: string[]
  /** The folder from the last lane was still there, and so are its jobs. */
  stateKept: boolean
}

const TOOL_SETS: readonly Facts['tools'][] = ['gnu', 'busybox', 'bsd', 'powershell']

export function readGreeting(
  reply: Reply,
  platformSetting: Facts['platform'] | 'auto',
  environment: Record<string, string>,
): Greeting {
  const identity = [reply.text(), reply.text(), reply.text()]
  const [stateDir, outputDir, stateKept] = [reply.text(), reply.text(), reply.text()]
  // These reach the prompt and the page.
  const label = (): string => reply.text().replaceAll(/\p{C}/gu, '').slice(0, 255)
  const [os, arch, hostname, user, tools] = [label(), label(), label(), label(), label()]
  const onWindows = os === 'Windows'
  const facts: Facts = {
    platform: onWindows || platformSetting === 'windows' ? 'windows' : 'posix',
    os,
    arch,
    hostname,
    user,
    home: (onWindows ? environment.USERPROFILE : environment.HOME) ?? '/',
    shell: onWindows ? 'powershell' : (environment.SHELL ?? '/bin/sh'),
    tools: TOOL_SETS.find((known) => known === tools) ?? 'busybox',
    tempDirs: [...new Set([reply.text(), reply.text()])].filter((dir) => dir !== '' && dir !== '/'),
    stateDir: stateDir || undefined,
    outputDir: outputDir || undefined,
    environment,
  }
  return { facts, identity, stateKept: stateKept !== '' }
}

/** Parses `env -0`, or plain `env` from a system too old for that. */
export function parseEnvironment(text: string): Record<string, string> {
  const entries = text.includes('\0') ? text.split('\0') : text.trimEnd().split(/\n(?=\w+=)/)
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const equals = entry.indexOf('=')
      return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : []
    }),
  )
}
