import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { RelayView } from '../../fleet/overview.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { Confirm } from '../ui/confirm.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { FaultNote } from '../ui/status.tsx'
import { act, ActivityNote, announce, TOP, useBusy } from './activity.tsx'
import { Section, Status } from './parts.tsx'
import { announceRelay, RelayForm } from './relay-form.tsx'

export function Relays({ relays }: { relays: RelayView[] }): ReactNode {
  return (
    <Section title={t('fleet.relays')}>
      <ul className="fh-fleet-list">
        {relays.map((relay) => (
          <Relay key={relay.name} relay={relay} />
        ))}
      </ul>
      <RelayForm isFirst={relays.length === 0} />
    </Section>
  )
}

function Relay({ relay }: { relay: RelayView }): ReactNode {
  const { name, address, port, machines, online, fault, outdated } = relay
  const [removing, setRemoving] = useState(false)
  const place = `relay ${name}`
  const busy = useBusy(place)
  const repair = (): void =>
    act(place, ['fleet.settingUp'], async () => announceRelay(await call('repairRelay', { name })))
  const isBlocked = fault?.code === 'fleet-join-port-blocked'
  return (
    <li className="fh-stack fh-tight" aria-label={name}>
      <div className="fh-fleet-line">
        <strong>{name}</strong>
        <code className="fh-hint">{`${address}:${port}`}</code>
        <Status
          online={online}
          trouble={fault && t(isBlocked ? 'fleet.blocked' : 'fleet.troubled')}
        />
        <span className="fh-hint">{t('fleet.relayLoad', { count: machines })}</span>
        <span className="fh-row">
          <Button variant="outline" size="sm" disabled={busy} onClick={repair}>
            {t(outdated ? 'fleet.update' : 'fleet.repair')}
          </Button>
          <Button
            variant="outline"
            size="sm"
            className="fh-danger"
            onClick={() => setRemoving(true)}
          >
            {t('card.remove')}
          </Button>
        </span>
      </div>
      <FaultNote fault={fault} />
      {relay.boot === 'none' && (
        <p className="fh-fault">{t('fault.fleet-relay-no-boot', { relay: name })}</p>
      )}
      {relay.revoking.map((machine) => (
        <p key={machine} className="fh-fault">
          {t('fleet.revoking', { name: machine })}
        </p>
      ))}
      <ActivityNote place={place} />
      {removing && <Remove relay={relay} onClose={() => setRemoving(false)} />}
    </li>
  )
}

function Remove({ relay, onClose }: { relay: RelayView; onClose: () => void }): ReactNode {
  const { name, machines, invitations } = relay
  const [forget, setForget] = useState(false)
  const remove = async (): Promise<void> => {
    await call('removeRelay', { name, forget })
    announce(TOP, { success: ['fleet.removed', { name }] })
  }
  return (
    <Confirm
      title={t('fleet.remove.title', { name })}
      verb={t(forget ? 'fleet.forget' : 'card.remove')}
      onConfirm={remove}
      onClose={onClose}
    >
      <p>{t(forget ? 'fleet.forget.body' : 'fleet.remove.body')}</p>
      {invitations > 0 && <p>{t('fleet.remove.invitations', { count: invitations })}</p>}
      {machines > 0 && (
        <p className="fh-danger">
          {t(forget ? 'fleet.forget.machines' : 'fleet.remove.machines', { count: machines })}
        </p>
      )}
      <Checkbox label={t('fleet.forget.label')} checked={forget} onToggle={setForget} />
    </Confirm>
  )
}
