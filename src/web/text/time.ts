import { language } from './translate.ts'

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const

/** A span that has passed, as "5 minutes ago" in the page's language. */
export function ago(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, least]) => milliseconds >= least) ?? ['second', 1000]
  const count = Math.floor(Math.max(milliseconds, 0) / size)
  return new Intl.RelativeTimeFormat(language()).format(-count, unit)
}
