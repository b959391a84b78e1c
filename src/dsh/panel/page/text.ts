import { inChinese } from './hub-text-zh.ts'
import { chinese } from './text-zh.ts'
import { english } from './text-en.ts'

const asked = new URLSearchParams(location.search).get('lang') ?? navigator.language

export const language = asked.startsWith('zh') ? 'zh' : 'en'
export type TextKey = keyof typeof english

/** Fills each `{}` with the next value. */
export function t(key: TextKey, ...values: (string | number)[]): string {
  const template = (language === 'zh' ? chinese : english)[key]
  return template.replaceAll('{}', () => String(values.shift()))
}

/** An error or a warning from the hub. */
export function fromHub(message: string): string {
  return language === 'zh' ? inChinese(message) : message
}
