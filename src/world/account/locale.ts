import type { Profile } from './profile.ts'

const IS_UTF8 = /utf-?8/i
const FALLBACKS = ['C.UTF-8', 'en_US.UTF-8']
/** These decide how bytes are read. With the others, C is a choice that does no harm. */
const DECIDES_ENCODING = new Set(['LC_ALL', 'LC_CTYPE', 'LANG'])
const LOCALE_VARIABLE =
  /^(LANG|LC_(ALL|CTYPE|COLLATE|MESSAGES|MONETARY|NUMERIC|TIME|PAPER|NAME|ADDRESS|TELEPHONE|MEASUREMENT|IDENTIFICATION))$/

/** Commands and their output are UTF-8. This keeps the account's language where it can. */
export function utf8Locale({
  values,
  locales,
}: Pick<Profile, 'values' | 'locales'>): Record<string, string> {
  const installed = new Set(locales.map(spelling))
  // musl lists no locales, and takes any name.
  const isUsable = (locale: string): boolean =>
    IS_UTF8.test(locale) && (locales.length === 0 || installed.has(spelling(locale)))
  const fallback = FALLBACKS.find(isUsable) ?? (locales[0] as string)
  const changes: Record<string, string> = {}
  for (const [name, locale] of Object.entries({ LANG: '', ...values })) {
    if (!LOCALE_VARIABLE.test(name) || isUsable(locale)) continue
    const isPlain = /^(C|POSIX|)$/.test(locale)
    if (locale === '' ? name !== 'LANG' : isPlain && !DECIDES_ENCODING.has(name)) continue
    const sameLanguage = locale.replace(/([.@].*)?$/, '.UTF-8')
    changes[name] =
      !isPlain && locales.length > 0 && isUsable(sameLanguage) ? sameLanguage : fallback
  }
  return changes
}

/** glibc lists zh_CN.UTF-8 as zh_CN.utf8. */
function spelling(locale: string): string {
  return locale.replace(IS_UTF8, 'utf8')
}
