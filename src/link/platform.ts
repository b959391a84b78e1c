import { posix, win32, type PlatformPath } from 'node:path'

export const TOOL_SETS = ['gnu', 'busybox', 'bsd', 'powershell'] as const

/** All that differs between kinds of machine. It is chosen once, at the greeting. */
export interface Platform {
  /** Which shell and sandbox the model's commands get. */
  name: 'posix' | 'windows'
  /** Whose `stat`, `find` and the like the machine has. */
  tools: (typeof TOOL_SETS)[number]
  /** Commands start from sh, which has start-up files and takes only plain names for variables. */
  hasSh: boolean
  paths: PlatformPath
  /** Two names with the same key are one variable, as `Path` and `PATH` are on Windows. */
  variableKey(name: string): string
}

const POSIX = { name: 'posix', paths: posix, variableKey: (name: string) => name } as const
const WINDOWS = {
  name: 'windows',
  paths: win32,
  variableKey: (name: string) => name.toUpperCase(),
} as const

/** The setting `windows` gives PowerShell's commands to any machine, but not Windows' paths. */
export function choosePlatform(
  os: string,
  tools: Platform['tools'],
  setting: Platform['name'] | 'auto',
): Platform {
  return {
    ...(os === 'Windows' ? WINDOWS : POSIX),
    ...(setting === 'windows' && { name: setting }),
    tools,
    hasSh: tools !== 'powershell',
  }
}
