import { Tooltip } from '@deepseek-ai/dsh-client-ui-primitives'
import type { MouseEvent, ReactNode } from 'react'
import { FLEET_PATH } from '../dsh/web/fleet/protocol.ts'
import { t } from './text/translate.ts'
import { GlobeIcon } from './ui/icons.ts'

/** Attributes for a link to the Fleet page from a dialog, which would stay on top of it. */
export const FLEET_LINK = { href: FLEET_PATH, target: '_blank' }

export function SidebarFleetLink({ wide }: { wide: boolean }): ReactNode {
  return (
    <Tooltip label={t('fleet')} delayMs={500} disabled={wide}>
      <a
        href={FLEET_PATH}
        onClick={showInPlace}
        className="fh-sidebar-link"
        data-wide={wide}
        aria-label={t('fleet')}
      >
        <GlobeIcon size={wide ? 16 : 18} />
        {wide && t('fleet')}
      </a>
    </Tooltip>
  )
}

/** Never in a frame, where the link is left to meet the guards of /fleet. */
function showInPlace(event: MouseEvent): void {
  if (event.ctrlKey || event.metaKey || event.shiftKey || window.top !== window) return
  event.preventDefault()
  history.pushState(null, '', FLEET_PATH)
  window.dispatchEvent(new PopStateEvent('popstate'))
}
