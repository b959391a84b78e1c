import type { Locale } from '../shell.ts'
import { TEXTS } from './all.ts'

export const NAMESPACE = 'farhand'
export type TextKey = keyof typeof TEXTS.en

let bound: ReturnType<Locale['bind']>

/** Text in dsh's current language. dsh renders our slots again when that changes. */
export function t(key: TextKey, values?: Record<string, string | number>): string {
  return bound(key, values)
}

export function language(): 'en' | 'zh' {
  return document.documentElement.lang.startsWith('zh') ? 'zh' : 'en'
}

export function isTextKey(key: string): key is TextKey {
  return Object.hasOwn(TEXTS.en, key)
}

export function registerText(locale: Locale): () => void {
  bound = locale.bind(NAMESPACE)
  return locale.register(NAMESPACE, TEXTS)
}
