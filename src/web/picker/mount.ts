import type { Shell } from '../shell.ts'
import { addStyles, fill } from '../slots.ts'
import { AddWorkspace } from './add-workspace.tsx'
import css from './picker.css'

export function mountPicker(shell: Shell): void {
  addStyles(shell, css)
  // The lower priority wins a single slot, so this replaces dsh's own picker.
  const picker = {
    priority: -1,
    inject: () => ({ workspaces: shell.get('uiWorkspace') ?? shell.workspaces }),
  }
  fill(shell, 'workspace.picker.directoryFlow', picker, AddWorkspace)
  fill(shell, 'sidebar.workspaces.directoryFlow', picker, AddWorkspace)
  fill(shell, 'conversation.hero.workspace.directoryFlow', picker, AddWorkspace)
}
