import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import { t } from '../text/translate.ts'
import { Dialog } from './dialog.tsx'
import { useAction } from './requests.ts'
import { FaultNote, Waiting } from './status.tsx'

interface Props {
  title: string
  /** The button that does it. */
  verb: string
  /** The dialog closes once this has succeeded. */
  onConfirm: () => Promise<unknown>
  onClose: () => void
  /** What will follow. */
  children: ReactNode
}

/** Asks before something that cannot be undone. */
export function Confirm({ title, verb, onConfirm, onClose, children }: Props): ReactNode {
  const action = useAction()
  const confirm = (): void => action.run(() => onConfirm().then(onClose))
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      {action.busy && <Waiting text={t('working')} />}
      <FaultNote fault={action.fault} />
      <div className="fh-actions">
        <Button variant="outline" data-autofocus onClick={onClose}>
          {t('cancel')}
        </Button>
        <Button variant="outline" className="fh-danger" disabled={action.busy} onClick={confirm}>
          {verb}
        </Button>
      </div>
    </Dialog>
  )
}
