import type { Shell } from '../shell.ts'
import { addStyles, fill } from '../slots.ts'
import { t } from '../text/translate.ts'
import css from './machines.css'
import { MachinesPage } from './page.tsx'
import { Questions } from './questions.tsx'
import { RemovalNotice } from './remove-dialog.tsx'

export function mountMachines(shell: Shell): void {
  addStyles(shell, css)
  const section = { id: 'machines', order: 30, label: () => t('machines.title') }
  fill(shell, 'settings.section', section, MachinesPage)
  fill(shell, 'shell.overlay', { id: 'farhand-questions' }, Questions)
  fill(shell, 'shell.overlay', { id: 'farhand-removal' }, RemovalNotice)
}
