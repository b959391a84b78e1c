import type { Locale } from '../shell.ts'
import { en } from './en.ts'
import { zh } from './zh.ts'

export const NAMESPACE = 'farhand'
export type TextKey = keyof typeof en

let bound: ReturnType<Locale['bind']>

/** Text in dsh's current language. dsh renders our slots again when that changes. */
export function t(key: TextKey, values?: Record<string, string | number>): string {
  return bound(key, values)
}

export function language(): 'en' | 'zh' {
  return document.documentElement.lang.startsWith('zh') ? 'zh' : 'en'
}

export function isTextKey(key: string): key is TextKey {
  return Object.hasOwn(en, key)
}

export function registerText(locale: Locale): () => void {
  bound = locale.bind(NAMESPACE)
  return locale.register(NAMESPACE, { en, zh })
}
