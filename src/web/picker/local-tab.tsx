import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useEffect, useRef } from 'react'
import type { DirectoryFlowProps, Workspaces } from '../shell.ts'
import { t } from '../text/translate.ts'
import { OpenFolderIcon } from '../ui/icons.ts'
import { useAction, useLoaded } from '../ui/requests.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'
import { FolderBrowser } from './folder-browser.tsx'
import { localFolders } from './sources.ts'

interface Props {
  flow: DirectoryFlowProps
  workspaces: Workspaces
}

/** dsh's error code; later versions have the slash. */
const NO_LISTINGS = /^directory-picker[-/]unavailable$/

/** dsh offers either folder listings or the system's chooser, and refuses the other. */
export function LocalTab({ flow, workspaces }: Props): ReactNode {
  const { value: source, fault } = useLoaded(
    async (signal) =>
      localFolders(workspaces, (await workspaces.listDirectory(undefined, signal)).home),
    [workspaces],
  )
  const panel = useRef<HTMLDivElement>(null)
  useEffect(() => {
    // Someone who is moving between the tabs keeps their place.
    if (document.activeElement?.role === 'tab') return
    panel.current?.querySelector<HTMLElement>('[data-autofocus]')?.focus()
  }, [source, fault])

  return (
    <div ref={panel} className={source ? 'fh-contents' : 'fh-centre'}>
      {source ? (
        <FolderBrowser source={source} flow={flow} />
      ) : NO_LISTINGS.test(fault?.code ?? '') ? (
        <SystemChooser flow={flow} workspaces={workspaces} />
      ) : fault ? (
        <FaultNote fault={fault} />
      ) : (
        <Waiting text={t('loading')} />
      )}
    </div>
  )
}

function SystemChooser({ flow, workspaces }: Props): ReactNode {
  const action = useAction()
  const pick = (): void =>
    action.run(async (signal) => {
      const path = await workspaces.pickDirectory()
      if (path !== null && !signal.aborted) flow.onPicked(path)
    })
  return (
    <>
      <Button
        variant="primary"
        icon={<OpenFolderIcon />}
        data-autofocus
        disabled={action.busy || flow.busy}
        onClick={pick}
      >
        {t('picker.native')}
      </Button>
      <p className="fh-hint">{t('picker.native.hint')}</p>
      <FaultNote fault={action.fault} />
    </>
  )
}
