import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react'
import type { MachineView } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { live } from '../live.ts'
import { connect } from '../machines/expected.ts'
import { MachineForm } from '../machines/form.tsx'
import { WaitingQuestion } from '../machines/questions.tsx'
import { MachineSelect, useMachineChoice } from '../machines/select.tsx'
import { shownState, useSightings } from '../machines/sightings.ts'
import type { DirectoryFlowProps, Workspaces } from '../shell.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { PlusIcon } from '../ui/icons.ts'
import { useLoaded } from '../ui/requests.ts'
import { FaultNote, type ShownState } from '../ui/status.tsx'
import { FolderBrowser } from './folder-browser.tsx'
import { LocalTab } from './local-tab.tsx'
import { remoteFolders } from './sources.ts'

const TABS = ['local', 'remote'] as const

type Props = DirectoryFlowProps & { workspaces: Workspaces }

export function AddWorkspace(flow: Props): ReactNode {
  const [tab, setTab] = useState<(typeof TABS)[number]>('local')
  if (!flow.open) return null
  const switchByArrow = ({ key, currentTarget }: KeyboardEvent): void => {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return
    currentTarget.querySelector<HTMLElement>('[aria-selected=false]')?.focus()
    setTab(tab === 'local' ? 'remote' : 'local')
  }
  return (
    <Dialog title={t('picker.title')} size="large" onClose={flow.onCancel}>
      <div className="fh-tabs" role="tablist" onKeyDown={switchByArrow}>
        {TABS.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            onClick={() => setTab(name)}
          >
            {t(`picker.${name}`)}
          </button>
        ))}
      </div>
      <div className="fh-stack fh-tab-panel" role="tabpanel" aria-label={t(`picker.${tab}`)}>
        {tab === 'local' ? (
          <LocalTab flow={flow} workspaces={flow.workspaces} />
        ) : (
          <RemoteTab flow={flow} />
        )}
      </div>
    </Dialog>
  )
}

function RemoteTab({ flow }: { flow: Props }): ReactNode {
  const choice = useMachineChoice(useSightings())
  const { machine, sightings, choose } = choice
  const [adding, setAdding] = useState(false)
  const { fault } = live.use()
  const add = (
    <Button
      variant={machine ? 'outline' : 'primary'}
      className={machine && 'fh-beside'}
      icon={<PlusIcon size={14} />}
      onClick={() => setAdding(true)}
    >
      {t('machines.add')}
    </Button>
  )
  return (
    <>
      {machine ? (
        <>
          <div className="fh-row fh-fields">
            <MachineSelect {...choice} />
            {add}
          </div>
          <RemoteBrowser
            key={machine.id}
            machine={machine}
            state={shownState(machine, sightings)}
            flow={flow}
          />
        </>
      ) : (
        <div className="fh-centre">
          <p className="fh-intro">{t('machines.intro')}</p>
          {add}
          <FaultNote fault={fault} />
        </div>
      )}
      {adding && <MachineForm onSaved={choose} onClose={() => setAdding(false)} />}
    </>
  )
}

interface BrowserProps {
  machine: MachineView
  state: ShownState
  flow: Props
}

function RemoteBrowser({ machine: { id, name }, state, flow }: BrowserProps): ReactNode {
  const [insists, setInsists] = useState(false)
  const question = live.use().questions.find(({ machineId }) => machineId === id)
  const source = useMemo(() => remoteFolders(id), [id])
  const { value: recent = [] } = useLoaded((signal) => call('recentPlaces', { id }, signal), [id])
  // Dialling a machine that is off would only keep her waiting.
  if ((state === 'offline' || state === 'probing') && !insists) {
    return (
      <div className="fh-centre">
        <p className="fh-intro">{t(`picker.${state}`, { name })}</p>
        <Button variant="outline" onClick={() => setInsists(true)}>
          {t('picker.tryAnyway')}
        </Button>
      </div>
    )
  }
  return (
    <FolderBrowser
      source={source}
      flow={flow}
      recent={recent}
      holdUp={
        question && (
          <div className="fh-row">
            <WaitingQuestion question={question} />
          </div>
        )
      }
      beforeRetry={() => connect(id)}
    />
  )
}
