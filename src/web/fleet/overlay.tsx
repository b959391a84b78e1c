// Fleet over dsh's frame. That is quicker than loading dsh again, and what was typed there stays.
import { type ReactNode, useSyncExternalStore } from 'react'
import { FLEET_PATH } from '../../dsh/web/fleet/protocol.ts'
import type { Locale } from '../shell.ts'
import { FleetPage } from './page.tsx'

export function isAtFleet(): boolean {
  return location.pathname === FLEET_PATH
}

export function FleetOverlay({ locale }: { locale: Locale }): ReactNode {
  const isShown = useSyncExternalStore(followAddress, isAtFleet)
  return isShown && <FleetPage locale={locale} onBack={() => history.back()} />
}

function followAddress(changed: () => void): () => void {
  window.addEventListener('popstate', changed)
  return () => window.removeEventListener('popstate', changed)
}
