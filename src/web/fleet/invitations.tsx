import { Button, writeClipboard } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { JoinLines } from '../../fleet/join-scripts.ts'
import type { InviteView, Overview, RelayView } from '../../fleet/overview.ts'
import { call } from '../api.ts'
import { createStore } from '../store.ts'
import { ago } from '../text/time.ts'
import { t } from '../text/translate.ts'
import { Checkbox, Field, Select, submits } from '../ui/fields.tsx'
import { act, ActivityNote, useBusy } from './activity.tsx'
import { Countdown, Section } from './parts.tsx'

const PLACE = 'invite'
const MINUTES = ['10', '60', '1440', '10080'] as const
const COPIED_MS = 2000

/** The hub keeps only a hash of each token, so a line lasts as long as this page. */
const linesById = createStore<Record<string, JoinLines>>({})

export function Invitations({ relays, invites, expired }: Overview): ReactNode {
  return (
    <Section title={t('fleet.invite.title')}>
      <InviteForm relays={relays} />
      <ActivityNote place={PLACE} />
      <ul className="fh-fleet-list">
        {[...expired, ...invites].toReversed().map((invite) => (
          <Invitation key={invite.id} invite={invite} />
        ))}
      </ul>
    </Section>
  )
}

function InviteForm({ relays }: { relays: RelayView[] }): ReactNode {
  const [name, setName] = useState('')
  const [minutes, setMinutes] = useState<string>(MINUTES[0])
  const [chosen, setChosen] = useState('')
  const [preApproved, setPreApproved] = useState(false)
  const relay = relays.length > 1 && relays.some((one) => one.name === chosen) ? chosen : ''
  const busy = useBusy(PLACE)
  const invite = (): void =>
    act(PLACE, ['fleet.inviting'], async () => {
      const made = await call('invite', { name, relay, minutes: Number(minutes), preApproved })
      linesById.set({ ...linesById.get(), [made.id]: made.lines })
      setName('')
      setPreApproved(false)
    })

  return (
    <form className="fh-fleet-form" onSubmit={submits(() => busy || invite())}>
      <Field label={t('fleet.optionalName')} value={name} onText={setName} />
      <Select
        label={t('fleet.validFor')}
        value={minutes}
        options={MINUTES.map((value) => [value, t(`fleet.minutes.${value}`)])}
        onChoose={setMinutes}
      />
      {relays.length > 1 && (
        <Select
          label={t('fleet.relay')}
          value={relay}
          options={[['', t('fleet.anyRelay')], ...relays.map(relayOption)]}
          onChoose={setChosen}
        />
      )}
      <Checkbox label={t('fleet.preApprove')} checked={preApproved} onToggle={setPreApproved} />
      <Button variant="primary" type="submit" disabled={busy}>
        {t('fleet.invite')}
      </Button>
    </form>
  )
}

function relayOption({ name, fault }: RelayView): [value: string, label: string] {
  return [name, fault ? t('fleet.unusableRelay', { name }) : name]
}

function Invitation({ invite }: { invite: InviteView }): ReactNode {
  const { id, name, request, state, expiresAt, preApproved } = invite
  const isOpen = state === 'open'
  const lines = linesById.use()[id]
  const claimed = request && `${request.user}@${request.hostname}`
  const end = (): void =>
    act(PLACE, ['working'], async () => {
      await call(isOpen ? 'deny' : 'dismissInvite', { id })
    })
  return (
    <li className="fh-stack fh-tight">
      <div className="fh-fleet-line">
        <strong>{name ?? claimed ?? t('fleet.invitation', { id })}</strong>
        {isOpen ? (
          <Countdown until={expiresAt} />
        ) : (
          <span className="fh-fault">
            {t('fleet.expired', { when: ago(Date.now() - expiresAt) })}
          </span>
        )}
        {isOpen && preApproved && <span className="fh-fault">{t('fleet.preApproved')}</span>}
        <Button variant="outline" size="sm" onClick={end}>
          {t(isOpen ? 'fleet.withdraw' : 'fleet.dismiss')}
        </Button>
      </div>
      {isOpen &&
        (lines ? <Lines lines={lines} /> : <p className="fh-hint">{t('fleet.lineGone')}</p>)}
    </li>
  )
}

function Lines({ lines }: { lines: JoinLines }): ReactNode {
  return (
    <>
      <p className="fh-hint">{t('fleet.runLine')}</p>
      <Copyable line={lines.posix} autoFocus />
      {(['short', 'windows'] as const).map(
        (kind) =>
          lines[kind] && (
            <details key={kind}>
              <summary className="fh-label">{t(`fleet.line.${kind}`)}</summary>
              <Copyable line={lines[kind]} />
            </details>
          ),
      )}
    </>
  )
}

function Copyable({ line, autoFocus }: { line: string; autoFocus?: boolean }): ReactNode {
  const [copied, setCopied] = useState(false)
  const copy = async (): Promise<void> => {
    setCopied(await writeClipboard(line))
    setTimeout(setCopied, COPIED_MS, false)
  }
  return (
    <div className="fh-row fh-quote">
      <code className="fh-grow">{line}</code>
      <Button variant="outline" size="sm" autoFocus={autoFocus} onClick={() => void copy()}>
        {t(copied ? 'copied' : 'copy')}
      </Button>
    </div>
  )
}
