import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { MachineView, Sighting } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { FLEET_LINK } from '../fleet-link.tsx'
import { t } from '../text/translate.ts'
import { useAction } from '../ui/requests.ts'
import { LinkDot, FaultNote } from '../ui/status.tsx'
import { CommandBox } from './command-box.tsx'
import { EditMachine } from './form.tsx'
import { RemoveDialog } from './remove-dialog.tsx'

interface Props {
  machine: MachineView
  sighting?: Sighting | undefined
}

export function MachineCard({ machine, sighting }: Props): ReactNode {
  const [trying, setTrying] = useState(false)
  const [dialog, setDialog] = useState<'edit' | 'remove'>()
  const action = useAction()
  const { id, name, source, state } = machine
  const send = (method: 'connect' | 'disconnect' | 'makeDefault'): void =>
    action.run(() => call(method, { id }))
  const closeDialog = (): void => setDialog(undefined)
  const toggle = state === 'idle' || state === 'failed' ? 'connect' : 'disconnect'

  return (
    <article className="fh-card" aria-label={name}>
      <header className="fh-row">
        <h3 className="fh-name">{name}</h3>
        {machine.isDefault && <span className="fh-tag">{t('card.default')}</span>}
        {(source === 'fleet' || source === 'config') && (
          <span className="fh-tag">{t(`card.${source}`)}</span>
        )}
        <span className="fh-login">
          {machine.login === name || source === 'fleet' ? '' : machine.login}
        </span>
        <Status machine={machine} sighting={sighting} />
      </header>
      <Facts machine={machine} sighting={sighting} />
      <FaultNote fault={action.fault ?? machine.fault} />
      <div className="fh-row fh-wrap">
        <Button size="sm" variant="outline" onClick={() => send(toggle)}>
          {t(state === 'failed' ? 'card.reconnect' : `card.${toggle}`)}
        </Button>
        <Button
          size="sm"
          variant="outline"
          aria-expanded={trying}
          onClick={() => setTrying(!trying)}
        >
          {t('card.try')}
        </Button>
        <span className="fh-grow" />
        {!machine.isDefault && source !== 'ad-hoc' && (
          <Button size="sm" onClick={() => send('makeDefault')}>
            {t('card.makeDefault')}
          </Button>
        )}
        {source === 'saved' && (
          <>
            <Button size="sm" onClick={() => setDialog('edit')}>
              {t('card.edit')}
            </Button>
            <Button size="sm" className="fh-danger" onClick={() => setDialog('remove')}>
              {t('card.remove')}
            </Button>
          </>
        )}
        {source === 'fleet' && (
          <a {...FLEET_LINK} className="fh-link">
            {t('card.manage')}
          </a>
        )}
      </div>
      {trying && <CommandBox machine={machine} />}
      {dialog === 'edit' && <EditMachine id={id} onClose={closeDialog} />}
      {dialog === 'remove' && <RemoveDialog machine={machine} onClose={closeDialog} />}
    </article>
  )
}

/** This dsh's own link or, while there is none, what Fleet's probe found. */
function Status({ machine: { state }, sighting }: Props): ReactNode {
  const online = state === 'idle' ? sighting?.online : undefined
  return (
    <span className="fh-state" role="status">
      <LinkDot state={online ? 'connected' : state} />
      {t(online === undefined ? `state.${state}` : online ? 'state.online' : 'state.offline')}
    </span>
  )
}

function Facts({ machine, sighting }: Props): ReactNode {
  const { system = sighting?.system, roundTripMs = sighting?.roundTripMs, sandbox } = machine
  if (!system) return null
  const facts = [
    [t('card.system'), system],
    [t('card.roundTrip'), roundTripMs === undefined ? undefined : `${roundTripMs} ms`],
    [
      t('card.sandbox'),
      sandbox === 'none' || sandbox === 'account' ? t(`card.sandbox.${sandbox}`) : sandbox,
    ],
  ]
  return (
    <dl className="fh-facts">
      {facts.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value ?? '–'}</dd>
        </div>
      ))}
    </dl>
  )
}
