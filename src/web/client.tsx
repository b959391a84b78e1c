// The browser half: which of our views goes in which of dsh's slots.
import type { ComponentType } from 'react'
import { SidebarFleetLink } from './fleet-link.tsx'
import { followHub } from './live.ts'
import machinesCss from './machines/machines.css'
import { MachinesPage } from './machines/page.tsx'
import { AddWorkspace } from './picker/add-workspace.tsx'
import pickerCss from './picker/picker.css'
import { Questions } from './question-dialog.tsx'
import { FilePreview, previewRemoteFiles } from './session/file-preview.tsx'
import { LinkBanner, MachineBadge } from './session/link-status.tsx'
import sessionCss from './session/session.css'
import type { Shell, SlotOptions } from './shell.ts'
import { NAMESPACE, registerText, t } from './text/translate.ts'
import fieldsCss from './ui/fields.css'
import uiCss from './ui/ui.css'

export const inject = ['slots', 'locale', 'sessions', 'workspaces']

export function apply(shell: Shell): void {
  shell.effect(() => registerText(shell.locale), 'farhand: text')
  shell.effect(addStyles, 'farhand: styles')
  shell.effect(followHub, 'farhand: live state')
  shell.effect(() => previewRemoteFiles(shell), 'farhand: file clicks')

  const fill = <Props,>(name: string, options: SlotOptions, view: ComponentType<Props>): void =>
    shell.slots.inject(name, () =>
      shell.slots.register({ name, locale: NAMESPACE, ...options }, view),
    )
  fill(
    'settings.section',
    { id: 'machines', order: 30, label: () => t('machines.title') },
    MachinesPage,
  )
  fill('sidebar.footer.action', { id: 'farhand-fleet' }, SidebarFleetLink)
  fill('shell.overlay', { id: 'farhand-questions' }, Questions)
  fill('shell.overlay', { id: 'farhand-file' }, FilePreview)
  fill('conversation.session.header.actions', { id: 'farhand-machine', order: -10 }, MachineBadge)
  fill('conversation.input.dock', { id: 'farhand-link', order: -10 }, LinkBanner)

  // The lower priority wins a single slot, so this replaces dsh's own picker.
  const picker = {
    priority: -1,
    inject: () => ({ workspaces: shell.get('uiWorkspace') ?? shell.workspaces }),
  }
  fill('workspace.picker.directoryFlow', picker, AddWorkspace)
  fill('sidebar.workspaces.directoryFlow', picker, AddWorkspace)
  fill('conversation.hero.workspace.directoryFlow', picker, AddWorkspace)
}

function addStyles(): () => void {
  const style = document.createElement('style')
  style.textContent = uiCss + fieldsCss + machinesCss + pickerCss + sessionCss
  document.head.append(style)
  return () => style.remove()
}
