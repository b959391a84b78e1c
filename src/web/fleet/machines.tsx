import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { FleetState } from '../../dsh/web/fleet/protocol.ts'
import type { MachineView } from '../../fleet/overview.ts'
import { call } from '../api.ts'
import { MachineFilter } from '../machines/filter.tsx'
import { EditMachine } from '../machines/form.tsx'
import { ago } from '../text/time.ts'
import { t } from '../text/translate.ts'
import { Confirm } from '../ui/confirm.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { act, ActivityNote, announce, TOP, useBusy } from './activity.tsx'
import { Section, Status } from './parts.tsx'

const COLUMNS = ['name', 'status', 'system', 'relay'] as const

type Choice = { action: 'edit' | 'revoke'; machine: MachineView }

export function Machines({ machines, included }: FleetState): ReactNode {
  const [filter, setFilter] = useState('')
  const [choice, setChoice] = useState<Choice>()
  const close = (): void => setChoice(undefined)
  const choose = (chosen: Choice): void => {
    announce(TOP, {})
    setChoice(chosen)
  }
  const wanted = filter.trim().toLowerCase()
  const matches = machines.filter(({ name, user, hostname, os, relay }) =>
    `${name} ${user}@${hostname} ${os} ${relay}`.toLowerCase().includes(wanted),
  )
  const counts = { online: machines.filter(({ online }) => online).length, all: machines.length }
  const include = (wants: boolean): void =>
    act(TOP, ['working'], () => call('includeInSsh', { included: wants }))

  const beside = (
    <>
      <span className="fh-hint fh-grow">{t('fleet.onlineCount', counts)}</span>
      <MachineFilter machineCount={machines.length} value={filter} onText={setFilter} />
    </>
  )
  return (
    <Section title={t('machines.title')} beside={beside}>
      <div role="table" className="fh-fleet-machines">
        <div role="row" className="fh-label">
          {COLUMNS.map((column) => (
            <span key={column} role="columnheader">
              {t(`fleet.${column}`)}
            </span>
          ))}
        </div>
        {matches.map((machine) => (
          <Row key={machine.id} machine={machine} onChoose={choose} />
        ))}
      </div>
      <Checkbox label={t('fleet.include')} checked={included} onToggle={include} />
      {choice?.action === 'edit' && <EditMachine id={choice.machine.id} onClose={close} />}
      {choice?.action === 'revoke' && <Revoke machine={choice.machine} onClose={close} />}
    </Section>
  )
}

interface RowProps {
  machine: MachineView
  onChoose: (choice: Choice) => void
}

function Row({ machine, onChoose }: RowProps): ReactNode {
  const { id, name, user, hostname, os, relay, online } = machine
  const button = (action: Choice['action'], text: string): ReactNode => (
    <Button
      size="sm"
      className={action === 'revoke' ? 'fh-danger' : undefined}
      aria-label={`${text} ${name}`}
      onClick={() => onChoose({ action, machine })}
    >
      {text}
    </Button>
  )
  return (
    <div role="row">
      <div role="cell">
        <strong>{name}</strong>
        <p className="fh-hint">{`${user}@${hostname}`}</p>
        {machine.duplicate && <p className="fh-fault">{t('fleet.duplicate')}</p>}
        {machine.stranded && !online && <p className="fh-fault">{t('fleet.stranded')}</p>}
        {machine.outdated && <Update id={id} name={name} />}
      </div>
      <div role="cell">
        <Status online={online} />
        <p className="fh-hint">{sighting(machine)}</p>
      </div>
      <div role="cell">{os}</div>
      <div role="cell">{relay}</div>
      <div role="cell">
        {button('edit', t('card.edit'))}
        {button('revoke', t('fleet.revoke'))}
      </div>
    </div>
  )
}

function sighting({ roundTripMs, lastSeen }: MachineView): string {
  if (roundTripMs !== undefined) return `${Math.ceil(roundTripMs)} ms`
  if (lastSeen === undefined) return t('fleet.neverSeen')
  return t('fleet.lastSeen', { when: ago(Date.now() - lastSeen) })
}

function Update({ id, name }: { id: string; name: string }): ReactNode {
  const busy = useBusy(id)
  const update = (): void =>
    act(id, ['fleet.updating'], async () => {
      await call('updateMachine', { id })
      announce(TOP, { success: ['fleet.updated', { name }] })
    })
  return (
    <>
      <p className="fh-hint">
        {t('fleet.outdated')}
        <Button
          size="sm"
          disabled={busy}
          aria-label={`${t('fleet.update')} ${name}`}
          onClick={update}
        >
          {t('fleet.update')}
        </Button>
      </p>
      <ActivityNote place={id} />
    </>
  )
}

function Revoke({ machine, onClose }: { machine: MachineView; onClose: () => void }): ReactNode {
  const { id, name } = machine
  const revoke = async (): Promise<void> => {
    const { unconfirmed } = await call('revoke', { id })
    announce(
      TOP,
      unconfirmed
        ? { warning: ['fleet.revoking', { name }] }
        : { success: ['fleet.revoked', { name }] },
    )
  }
  return (
    <Confirm
      title={t('fleet.revoke.title', { name })}
      verb={t('fleet.revoke')}
      onConfirm={revoke}
      onClose={onClose}
    >
      <p>{t('fleet.revoke.body')}</p>
      <p>{t(machine.outdated ? 'fleet.revoke.oldScripts' : 'fleet.revoke.commands')}</p>
    </Confirm>
  )
}
