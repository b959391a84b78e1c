// The browser half. Each feature puts its own views in dsh's slots.
import { mountFleet } from './fleet/mount.tsx'
import { followHub } from './live.ts'
import { mountMachines } from './machines/mount.ts'
import { mountPicker } from './picker/mount.ts'
import { mountSession } from './session/mount.ts'
import type { Shell } from './shell.ts'
import { addStyles } from './slots.ts'
import { registerText } from './text/translate.ts'
import fieldsCss from './ui/fields.css'
import uiCss from './ui/ui.css'

export const inject = ['slots', 'locale', 'sessions', 'workspaces']

export function apply(shell: Shell): void {
  shell.effect(() => registerText(shell.locale), 'farhand: text')
  shell.effect(followHub, 'farhand: live state')
  addStyles(shell, uiCss, fieldsCss)
  mountMachines(shell)
  mountPicker(shell)
  mountSession(shell)
  mountFleet(shell)
}
