import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useEffect } from 'react'
import type { FleetState } from '../../dsh/web/fleet/protocol.ts'
import type { Locale } from '../shell.ts'
import { language, t } from '../text/translate.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'
import { ActivityNote, TOP } from './activity.tsx'
import { Invitations } from './invitations.tsx'
import { Machines } from './machines.tsx'
import { Section } from './parts.tsx'
import { Relays } from './relays.tsx'
import { Requests } from './requests.tsx'
import { useFleet } from './state.ts'

const STEPS = ['relay', 'invite', 'approve'] as const

interface Props {
  locale: Locale
  onBack: () => void
}

export function FleetPage({ locale, onBack }: Props): ReactNode {
  const { state, fault } = useFleet()
  const waiting = state?.requests.length ?? 0
  useEffect(() => {
    const { title } = document
    document.title = waiting > 0 ? `(${waiting}) ${t('fleet')}` : t('fleet')
    return () => void (document.title = title)
  })

  return (
    <div className="fh-fleet">
      <main className="fh-stack">
        <header className="fh-row fh-wrap">
          <div className="fh-grow">
            <h1>{t('fleet')}</h1>
            <p className="fh-intro">{t('fleet.intro')}</p>
          </div>
          <nav className="fh-row">
            <Button size="sm" variant="outline" autoFocus onClick={onBack}>
              {t('fleet.back')}
            </Button>
            <Button size="sm" onClick={() => locale.setLocale(language() === 'zh' ? 'en' : 'zh')}>
              {t('fleet.otherLanguage')}
            </Button>
          </nav>
        </header>
        <div className="fh-fleet-news">
          <FaultNote fault={fault} />
          <ActivityNote place={TOP} />
        </div>
        {state ? <Sections state={state} /> : !fault && <Waiting text={t('loading')} />}
      </main>
    </div>
  )
}

function Sections({ state }: { state: FleetState }): ReactNode {
  const { relays, machines, requests, audit } = state
  const stepsDone = Math.sign(relays.length) + Math.sign(requests.length)
  return (
    <>
      {machines.length === 0 && <Guide done={stepsDone} />}
      {/* By the oldest request, so that a code typed for one is not left there for the next. */}
      {requests[0] && <Requests key={requests[0].id} requests={requests} />}
      {relays.length > 0 && <Invitations {...state} />}
      {machines.length > 0 && <Machines {...state} />}
      <Relays relays={relays} />
      {audit.length > 0 && <Audit audit={audit} />}
    </>
  )
}

function Guide({ done }: { done: number }): ReactNode {
  return (
    <ol className="fh-fleet-guide">
      {STEPS.map((step, index) => (
        <li key={step} aria-current={index === done ? 'step' : undefined}>
          <strong>{`${index < done ? '✓' : `${index + 1}.`} ${t(`fleet.step.${step}`)}`}</strong>
          <p className="fh-hint">{t(`fleet.step.${step}.hint`)}</p>
        </li>
      ))}
    </ol>
  )
}

function Audit({ audit }: Pick<FleetState, 'audit'>): ReactNode {
  const format = new Intl.DateTimeFormat(language(), { dateStyle: 'short', timeStyle: 'medium' })
  return (
    <Section title={t('fleet.audit')}>
      <ul className="fh-fleet-audit" tabIndex={0} aria-label={t('fleet.audit')}>
        {audit.map(({ at, event, subject }, index) => (
          <li key={index}>
            <time className="fh-hint">{format.format(new Date(at))}</time>
            <span>{t(`fleet.event.${event}`)}</span>
            <span>{subject}</span>
          </li>
        ))}
      </ul>
    </Section>
  )
}
