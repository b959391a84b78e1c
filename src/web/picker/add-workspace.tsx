import {
  Button,
  IconFolderOpenOutline16,
  IconPlusOutline16,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { call } from '../api.ts'
import { live } from '../live.ts'
import { MachineForm } from '../machines/form.tsx'
import { MachineSelect, useChosenMachine } from '../machines/select.tsx'
import type { DirectoryFlowProps, Workspaces } from '../shell.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { useAction, useLoaded } from '../ui/requests.ts'
import { ProblemNote, Waiting } from '../ui/status.tsx'
import { FolderBrowser } from './folder-browser.tsx'
import { localFolders, remoteFolders } from './sources.ts'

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
        {tab === 'local' ? <LocalTab flow={flow} /> : <RemoteTab flow={flow} />}
      </div>
    </Dialog>
  )
}

/** dsh offers either folder listings or the system's chooser, and refuses the other. */
function LocalTab({ flow }: { flow: Props }): ReactNode {
  const { workspaces } = flow
  const { value: source, problem } = useLoaded(
    async (signal) =>
      localFolders(workspaces, (await workspaces.listDirectory(undefined, signal)).home),
    [workspaces],
  )
  const action = useAction()
  const panel = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (document.activeElement?.role === 'tab') return
    panel.current?.querySelector<HTMLElement>('[data-autofocus]')?.focus()
  }, [source, problem])
  const pick = (): void =>
    action.run(async () => {
      const path = await workspaces.pickDirectory()
      if (path !== null) flow.onPicked(path)
    })

  return (
    <div ref={panel} className="fh-contents">
      {source ? (
        <FolderBrowser source={source} flow={flow} />
      ) : (
        <div className="fh-centre">
          {problem ? (
            <>
              <Button
                variant="primary"
                icon={<IconFolderOpenOutline16 />}
                data-autofocus
                disabled={action.busy || flow.busy}
                onClick={pick}
              >
                {t('picker.native')}
              </Button>
              <p className="fh-hint">{t('picker.native.hint')}</p>
              <ProblemNote problem={action.problem} />
            </>
          ) : (
            <Waiting text={t('loading')} />
          )}
        </div>
      )}
    </div>
  )
}

function RemoteTab({ flow }: { flow: Props }): ReactNode {
  const [machine, choose] = useChosenMachine()
  const [adding, setAdding] = useState(false)
  const { problem } = live.use()
  const add = (
    <Button
      variant={machine ? 'outline' : 'primary'}
      className={machine && 'fh-beside'}
      icon={<IconPlusOutline16 size={14} />}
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
            <MachineSelect machine={machine} onChoose={choose} />
            {add}
          </div>
          <RemoteBrowser key={machine.id} id={machine.id} flow={flow} />
        </>
      ) : (
        <div className="fh-centre">
          <p className="fh-intro">{t('machines.intro')}</p>
          {add}
          <ProblemNote problem={problem} />
        </div>
      )}
      {adding && <MachineForm onSaved={choose} onClose={() => setAdding(false)} />}
    </>
  )
}

function RemoteBrowser({ id, flow }: { id: string; flow: Props }): ReactNode {
  const source = useMemo(() => remoteFolders(id), [id])
  const { value: recent = [] } = useLoaded((signal) => call('recentPlaces', { id }, signal), [id])
  return (
    <FolderBrowser
      source={source}
      flow={flow}
      recent={recent}
      beforeRetry={() => call('connect', { id })}
    />
  )
}
