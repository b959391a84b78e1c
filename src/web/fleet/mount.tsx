import type { ReactNode } from 'react'
import { SidebarFleetLink } from '../fleet-link.tsx'
import { Questions } from '../machines/questions.tsx'
import type { Shell } from '../shell.ts'
import { addStyles, fill } from '../slots.ts'
import css from './fleet.css'
import { FleetOverlay, isAtFleet } from './overlay.tsx'
import { FleetPage } from './page.tsx'

export function mountFleet(shell: Shell): void {
  const { locale } = shell
  addStyles(shell, css)
  if (isAtFleet()) {
    // The lower priority wins a single slot, so this takes the place of dsh's whole frame.
    const Alone = (): ReactNode => (
      <>
        <FleetPage locale={locale} onBack={() => location.assign('/')} />
        <Questions />
      </>
    )
    fill(shell, 'root', { priority: -1 }, Alone)
    // After a reload, the browser's Back may change only the address.
    window.addEventListener('popstate', () => location.reload())
  } else {
    fill(shell, 'sidebar.footer.action', { id: 'farhand-fleet' }, SidebarFleetLink)
    fill(shell, 'shell.overlay', { id: 'farhand-fleet' }, () => <FleetOverlay locale={locale} />)
  }
}
