import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { MachineView } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { running, useJobs } from '../jobs/use-jobs.ts'
import { createStore } from '../store.ts'
import { t } from '../text/translate.ts'
import { Confirm } from '../ui/confirm.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { Notice } from '../ui/notice.tsx'
import { useAction } from '../ui/requests.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'
import { connect } from './expected.ts'

const JOBS_POLL_MS = 2000

/** The last removal that left commands running. Its card has gone by the time that is known. */
const leftRunning = createStore<{ name: string; count: number } | undefined>(undefined)

interface Props {
  machine: MachineView
  onClose: () => void
}

export function RemoveDialog({ machine, onClose }: Props): ReactNode {
  const [withWorkspaces, setWithWorkspaces] = useState(true)
  const { id, name, workspaceCount } = machine
  const remove = async (): Promise<void> => {
    const { unreached } = await call('remove', { id, withWorkspaces })
    if (unreached > 0) leftRunning.set({ name, count: unreached })
  }
  return (
    <Confirm
      title={t('remove.title', { name })}
      verb={t('card.remove')}
      onConfirm={remove}
      onClose={onClose}
    >
      <p>{t('remove.body')}</p>
      {machine.state === 'connected' ? (
        <Reached machine={machine} />
      ) : (
        <Unreached machine={machine} />
      )}
      {workspaceCount > 0 && (
        <Checkbox
          label={t('remove.workspaces', { count: workspaceCount })}
          checked={withWorkspaces}
          onToggle={setWithWorkspaces}
        />
      )}
    </Confirm>
  )
}

function Reached({ machine }: { machine: MachineView }): ReactNode {
  const { jobs, fault } = useJobs(machine, JOBS_POLL_MS)
  const names = running(jobs).map(({ name }) => name)
  const count = machine.runningCommands
  return (
    <>
      {count > 0 && <p>{t('remove.stops', { count })}</p>}
      {names.length > 0 && <p>{t('remove.jobsStay', { names: names.join(', ') })}</p>}
      {!jobs && !fault && <Waiting text={t('remove.lookingForJobs')} />}
      <FaultNote fault={fault} />
    </>
  )
}

function Unreached({ machine }: { machine: MachineView }): ReactNode {
  const action = useAction()
  const { id, state, runningCommands: count } = machine
  return (
    <>
      {count > 0 && (
        <p className="fh-warning" role="alert">
          {t('remove.unreachable', { count })}
        </p>
      )}
      <div className="fh-row">
        <p className="fh-hint fh-grow">{t('remove.jobsUnknown')}</p>
        <Button size="sm" variant="outline" onClick={() => action.run(() => connect(id))}>
          {t(state === 'connecting' ? 'state.connecting' : 'card.connect')}
        </Button>
      </div>
      <FaultNote fault={action.fault ?? machine.fault} />
    </>
  )
}

export function RemovalNotice(): ReactNode {
  const left = leftRunning.use()
  return (
    left && (
      <Notice>
        <span className="fh-grow">{t('remove.leftRunning', left)}</span>
        <Button size="sm" variant="outline" onClick={() => leftRunning.set(undefined)}>
          {t('close')}
        </Button>
      </Notice>
    )
  )
}
