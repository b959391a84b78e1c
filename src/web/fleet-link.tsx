import { Tooltip } from '@deepseek-ai/dsh-client-ui-primitives'
import type { MouseEvent, ReactNode } from 'react'
import { language, t } from './text/translate.ts'
import { GlobeIcon } from './ui/icons.ts'

/** Attributes for a link to the Fleet panel, which opens in dsh's language and theme. */
export const FLEET_LINK = {
  href: '/fleet',
  target: '_blank',
  onClick({ currentTarget }: MouseEvent<HTMLAnchorElement>): void {
    const theme = document.body.hasAttribute('data-ds-dark-theme') ? 'dark' : 'light'
    currentTarget.search = new URLSearchParams({ lang: language(), theme }).toString()
  },
}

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
