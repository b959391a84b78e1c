import type { Shell } from '../shell.ts'
import { addStyles, fill } from '../slots.ts'
import { FilePreview, previewRemoteFiles } from './file-preview.tsx'
import { LinkBanner, MachineBadge } from './link-status.tsx'
import css from './session.css'

export function mountSession(shell: Shell): void {
  addStyles(shell, css)
  shell.effect(() => previewRemoteFiles(shell), 'farhand: file clicks')
  fill(shell, 'shell.overlay', { id: 'farhand-file' }, FilePreview)
  const badge = { id: 'farhand-machine', order: -10 }
  fill(shell, 'conversation.session.header.actions', badge, MachineBadge)
  fill(shell, 'conversation.input.dock', { id: 'farhand-link', order: -10 }, LinkBanner)
}
