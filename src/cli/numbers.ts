import { UsageError } from './command.ts'

const WEEK_SECONDS = 7 * 86_400

export function secondsOf(option: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined
  const seconds = Number(text.replace(/s$/, ''))
  if (seconds > 0 && seconds <= WEEK_SECONDS) return seconds
  throw new UsageError(`${option} takes seconds, up to a week's; not ${JSON.stringify(text)}.`)
}

export function countOf(option: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined
  if (/^[1-9]\d{0,8}$/.test(text.trim())) return Number(text)
  throw new UsageError(`${option} takes a whole number from 1 up, not ${JSON.stringify(text)}.`)
}
