import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import { parseFolderName } from '../../dsh/web/folder-name.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Field, submits } from '../ui/fields.tsx'
import { useAction } from '../ui/requests.ts'
import { FaultNote } from '../ui/status.tsx'

interface Props {
  parent: string
  suggestion: string
  onCreate: (name: string) => Promise<void>
  onClose: () => void
}

export function NewFolder({ parent, suggestion, onCreate, onClose }: Props): ReactNode {
  const [name, setName] = useState(suggestion)
  const action = useAction()
  const create = (): void =>
    action.run(async () => onCreate(parseFolderName(parent, name)).then(onClose))
  return (
    <Dialog title={t('picker.newFolder')} onClose={onClose}>
      <form className="fh-stack" onSubmit={submits(create)}>
        <p className="fh-hint fh-code">{parent}</p>
        <Field label={t('picker.folderName')} data-autofocus value={name} onText={setName} />
        <FaultNote fault={action.fault} />
        <div className="fh-actions">
          <Button variant="outline" onClick={onClose}>
            {t('cancel')}
          </Button>
          <Button variant="primary" type="submit" disabled={action.busy}>
            {t('picker.create')}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}
