import { Tooltip } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import { FLEET_PATH } from '../dsh/web/fleet/protocol.ts'
import { t } from './text/translate.ts'
import { GlobeIcon } from './ui/icons.ts'

/** Attributes for a link to the Fleet page. */
export const FLEET_LINK = { href: FLEET_PATH, target: '_blank' }

export function SidebarFleetLink({ wide }: { wide: boolean }): ReactNode {
  return (
    <Tooltip label={t('fleet')} delayMs={500} disabled={wide}>
      <a {...FLEET_LINK} className="fh-sidebar-link" data-wide={wide} aria-label={t('fleet')}>
        <GlobeIcon size={wide ? 16 : 18} />
        {wide && t('fleet')}
      </a>
    </Tooltip>
  )
}
