import { homedir } from 'node:os'
import { settingNamed } from '../../machines/machine.ts'
import { UsageError } from '../command.ts'

/**
 * Turns `key=value` words into settings. An empty value means the default, and `env.NAME=value`
 * changes one variable of `env`.
 */
export function parseAssignments(
  words: readonly string[],
  currentEnv: Record<string, string> = {},
): Record<string, unknown> {
  const settings = new Map<string, unknown>()
  const env = new Map(Object.entries(currentEnv))
  for (const word of words) {
    const [, inEnv, key, value] = /^(env\.)?([^=]+)=(.*)$/is.exec(word) ?? []
    if (key === undefined) {
      throw new UsageError(`Write a setting as key=value, not as ${JSON.stringify(word)}.`)
    }
    if (!inEnv) settings.set(settingNamed(key), asTyped(settingNamed(key), value) || null)
    else if (value) env.set(key, value)
    else env.delete(key)
    if (inEnv) settings.set('env', Object.fromEntries(env))
  }
  return Object.fromEntries(settings)
}

/** In `writable=~/.cache`, bash has put this computer's home where the machine's was meant. */
function asTyped(setting: string, value = ''): string {
  const rest = value.slice(homedir().length)
  const wasExpanded = value.startsWith(homedir()) && /^($|[/,])/.test(rest)
  return wasExpanded && (setting === 'writable' || setting === 'enter') ? `~${rest}` : value
}
