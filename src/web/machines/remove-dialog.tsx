import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { MachineView } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { useAction } from '../ui/requests.ts'
import { FaultNote } from '../ui/status.tsx'

interface Props {
  machine: MachineView
  onClose: () => void
}

export function RemoveDialog({ machine, onClose }: Props): ReactNode {
  const [withWorkspaces, setWithWorkspaces] = useState(true)
  const action = useAction()
  const remove = (): void =>
    action.run(() => call('remove', { id: machine.id, withWorkspaces }).then(onClose))

  return (
    <Dialog title={t('remove.title', { name: machine.name })} onClose={onClose}>
      <p>{t('remove.body')}</p>
      {machine.workspaceCount > 0 && (
        <Checkbox
          label={t('remove.workspaces', { count: machine.workspaceCount })}
          checked={withWorkspaces}
          onToggle={setWithWorkspaces}
        />
      )}
      <FaultNote fault={action.fault} />
      <div className="fh-actions">
        <Button variant="outline" data-autofocus onClick={onClose}>
          {t('cancel')}
        </Button>
        <Button variant="outline" className="fh-danger" disabled={action.busy} onClick={remove}>
          {t('card.remove')}
        </Button>
      </div>
    </Dialog>
  )
}
