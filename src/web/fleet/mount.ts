import { FLEET_PATH } from '../../dsh/web/fleet/protocol.ts'
import { SidebarFleetLink } from '../fleet-link.tsx'
import type { Shell } from '../shell.ts'
import { addStyles, fill } from '../slots.ts'
import css from './fleet.css'
import { FleetPage } from './page.tsx'
import { followFleet } from './state.ts'

export function mountFleet(shell: Shell): void {
  fill(shell, 'sidebar.footer.action', { id: 'farhand-fleet' }, SidebarFleetLink)
  if (location.pathname !== FLEET_PATH) return
  addStyles(shell, css)
  shell.effect(followFleet, 'farhand: fleet')
  // The lower priority wins a single slot, so this takes the place of dsh's whole frame.
  fill(shell, 'root', { priority: -1, inject: () => ({ locale: shell.locale }) }, FleetPage)
}
