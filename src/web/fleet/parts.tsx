// Pieces that several of the page's sections use.
import { StateDot } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import { t } from '../text/translate.ts'
import { useNow } from './state.ts'

interface SectionProps {
  title: string
  className?: string
  /** Goes on the title's line. */
  beside?: ReactNode
  children: ReactNode
}

export function Section({ title, className = '', beside, children }: SectionProps): ReactNode {
  return (
    <section className={`fh-stack fh-fleet-section ${className}`} aria-label={title}>
      <div className="fh-row fh-wrap">
        <h2 className="fh-title">{title}</h2>
        {beside}
      </div>
      {children}
    </section>
  )
}

interface StatusProps {
  online: boolean | undefined
  /** Why one that answers is of no use. */
  trouble?: string | undefined
}

export function Status({ online, trouble }: StatusProps): ReactNode {
  if (online === undefined) {
    return (
      <span className="fh-fleet-status fh-hint">
        <span className="fh-idle-dot" />
        {t('fleet.unknown')}
      </span>
    )
  }
  const answers = trouble ? 'warning' : 'done'
  return (
    <span className="fh-fleet-status">
      <StateDot state={online ? answers : 'error'} />
      {online ? (trouble ?? t('state.online')) : t('state.offline')}
    </span>
  )
}

export function Countdown({ until }: { until: number }): ReactNode {
  const seconds = Math.max(0, Math.floor((until - useNow(1000)) / 1000))
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor)
  const time = parts
    .slice(parts[0] === 0 ? 1 : 0)
    .map((part) => String(part).padStart(2, '0'))
    .join(':')
  return <time className="fh-hint">{t('fleet.expiresIn', { time })}</time>
}
