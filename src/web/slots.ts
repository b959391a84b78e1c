import type { ComponentType } from 'react'
import type { Shell, SlotOptions } from './shell.ts'
import { NAMESPACE } from './text/translate.ts'

/** Puts a view in one of dsh's slots. dsh draws it again when the language changes. */
export function fill<Props>(
  shell: Shell,
  slot: string,
  options: SlotOptions,
  view: ComponentType<Props>,
): void {
  shell.slots.inject(slot, () =>
    shell.slots.register({ name: slot, locale: NAMESPACE, ...options }, view),
  )
}

export function addStyles(shell: Shell, ...sheets: string[]): void {
  shell.effect(() => {
    const style = document.createElement('style')
    style.textContent = sheets.join('\n')
    document.head.append(style)
    return () => style.remove()
  }, 'farhand: styles')
}
