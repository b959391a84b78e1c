import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import type { SavedDraft } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Field, submits } from '../ui/fields.tsx'
import { useLoaded } from '../ui/requests.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'
import { Findings } from './findings.tsx'
import { AdvancedFields, Containers, LoginFields } from './form-fields.tsx'
import { useMachineForm } from './form-state.ts'

/** For a saved machine or an enrolled one. */
export function EditMachine({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const { value: saved, fault } = useLoaded((signal) => call('draftOf', { id }, signal), [id])
  if (saved) return <MachineForm saved={saved} onClose={onClose} />
  return (
    fault && (
      <Dialog title={t('card.edit')} onClose={onClose}>
        <FaultNote fault={fault} />
      </Dialog>
    )
  )
}

interface Props {
  /** Left out for a new machine, which must be tested before it can be saved. */
  saved?: SavedDraft
  onSaved?: (id: string) => void
  onClose: () => void
}

export function MachineForm({ saved, onSaved, onClose }: Props): ReactNode {
  const form = useMachineForm(saved, (id) => {
    onSaved?.(id)
    onClose()
  })
  const { trial, testing, saving, test, save } = form
  const passed = trial !== undefined && !trial.fault
  const savesNext = passed || saved !== undefined

  return (
    <Dialog
      title={saved ? t('form.edit', { name: saved.draft.name }) : t('machines.add')}
      size="medium"
      onClose={onClose}
    >
      <form
        className="fh-stack"
        onSubmit={submits(() => testing.busy || (savesNext ? save : test)())}
      >
        {!saved?.isEnrolled && <LoginFields form={form} saved={saved} />}
        <div className="fh-row fh-fields">
          <Field {...form.box('name')} placeholder={t('form.name.placeholder')} data-autofocus />
          <Field {...form.box('tags')} placeholder={t('form.tags.placeholder')} />
        </div>
        <AdvancedFields form={form} saved={saved} />
        {testing.busy && <Waiting text={t('form.testing')} />}
        {passed && <Findings findings={trial.findings} form={form} />}
        {passed && !saved && <Containers form={form} containers={trial.containers} />}
        <FaultNote fault={saving.fault ?? testing.fault ?? trial?.fault} />
        <div className="fh-actions fh-pinned">
          <Button variant="outline" onClick={onClose}>
            {t('cancel')}
          </Button>
          {(savesNext || trial) && (
            <Button variant="outline" onClick={savesNext ? test : save}>
              {t(savesNext ? 'form.test' : 'form.saveAnyway')}
            </Button>
          )}
          <Button variant="primary" type="submit" disabled={saving.busy}>
            {t(savesNext ? 'form.save' : 'form.test')}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}
