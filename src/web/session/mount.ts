import type { Shell } from '../shell.ts'
import { addStyles, fill } from '../slots.ts'
import { MachineBadge } from './badge.tsx'
import { askedWhere, RemoteAnswer, SessionBars } from './bars.tsx'
import { FilePreview, previewRemoteFiles } from './file-preview.tsx'
import css from './session.css'

export function mountSession(shell: Shell): void {
  addStyles(shell, css)
  shell.effect(() => previewRemoteFiles(shell), 'farhand: file clicks')
  shell.on('command/executed', (sessionId, command) => {
    const isNew = shell.sessions.list.getSnapshot().byId[sessionId]?.blank
    if (command === 'remote' && isNew) askedWhere.set(sessionId)
  })
  fill(shell, 'shell.overlay', { id: 'farhand-file' }, FilePreview)
  const badge = { id: 'farhand-machine', order: -10 }
  fill(shell, 'conversation.session.header.actions', badge, MachineBadge)
  fill(shell, 'conversation.input.dock', { id: 'farhand-link', order: -10 }, SessionBars)
  fill(shell, 'conversation.input.dock', { id: 'farhand-remote' }, RemoteAnswer)
}
