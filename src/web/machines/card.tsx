import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { MachineView, Sighting } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { FLEET_LINK } from '../fleet-link.tsx'
import { JobList } from '../jobs/list.tsx'
import { t } from '../text/translate.ts'
import { useAction } from '../ui/requests.ts'
import { LinkDot, FaultNote } from '../ui/status.tsx'
import { CommandBox } from './command-box.tsx'
import { connect } from './expected.ts'
import { EditMachine } from './form.tsx'
import { RemoveDialog } from './remove-dialog.tsx'
import { SandboxFaults, SandboxQuestion } from './sandbox-question.tsx'
import { shownState, type Sightings } from './sightings.ts'

interface Props {
  machine: MachineView
  sightings?: Sightings
}

export function MachineCard({ machine, sightings = {} }: Props): ReactNode {
  const [trying, setTrying] = useState(false)
  const [dialog, setDialog] = useState<'edit' | 'remove'>()
  const action = useAction()
  const { id, name, source, state } = machine
  const send = (method: 'connect' | 'disconnect' | 'makeDefault'): void =>
    action.run(() => (method === 'connect' ? connect(id) : call(method, { id })))
  const closeDialog = (): void => setDialog(undefined)
  const shown = shownState(machine, sightings)
  const toggle =
    state === 'idle' || state === 'failed' || state === 'unknown' ? 'connect' : 'disconnect'

  return (
    <article className="fh-card" aria-label={name}>
      <header className="fh-row">
        <h3 className="fh-name">{name}</h3>
        {machine.isDefault && <span className="fh-tag">{t('card.default')}</span>}
        {(source === 'fleet' || source === 'config') && (
          <span className="fh-tag">{t(`card.${source}`)}</span>
        )}
        <span className="fh-grow" />
        <span className="fh-state" role="status">
          <LinkDot state={shown} />
          {t(`state.${shown}`)}
        </span>
      </header>
      <Whereabouts machine={machine} />
      <Facts machine={machine} sighting={sightings[id]} />
      <FaultNote fault={action.fault ?? machine.fault} />
      {machine.asksAboutSandbox ? (
        <SandboxQuestion machine={machine} />
      ) : (
        <SandboxFaults faults={machine.sandboxFaults} />
      )}
      <JobList machine={machine} />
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
        {(source === 'saved' || source === 'fleet') && (
          <Button size="sm" onClick={() => setDialog('edit')}>
            {t('card.edit')}
          </Button>
        )}
        {source === 'saved' && (
          <Button size="sm" className="fh-danger" onClick={() => setDialog('remove')}>
            {t('card.remove')}
          </Button>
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

function Whereabouts({ machine: { name, address, enter, source, tags } }: Props): ReactNode {
  const way = [source !== 'fleet' && address !== name && address, enter].filter(Boolean)
  const parts = [way.join(' → '), ...tags.map((tag) => `@${tag}`)].filter(Boolean)
  return parts.length > 0 && <p className="fh-hint fh-whereabouts">{parts.join('  ')}</p>
}

function Facts(props: { machine: MachineView; sighting: Sighting | undefined }): ReactNode {
  const { machine, sighting } = props
  const { system = sighting?.system, roundTripMs = sighting?.roundTripMs, sandbox } = machine
  if (!system) return null
  const facts = [
    [t('card.system'), system],
    [t('card.roundTrip'), roundTripMs === undefined ? undefined : `${roundTripMs} ms`],
    [
      t('card.sandbox'),
      machine.isUnconfined
        ? t('badge.unconfined')
        : sandbox === 'none'
          ? t('card.sandbox.none')
          : sandbox,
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
