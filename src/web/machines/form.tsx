import { Button, Pill } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import { BLANK_DRAFT, type Draft, type Trial } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Checkbox, Field, PORT_INPUT, submits } from '../ui/fields.tsx'
import { useAction, useLoaded } from '../ui/requests.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'
import { Findings } from './findings.tsx'

const MAX_ALIASES = 8

/** For a saved machine or an enrolled one. */
export function EditMachine({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const { value: saved, fault } = useLoaded((signal) => call('draftOf', { id }, signal), [id])
  return saved ? <MachineForm saved={saved} onClose={onClose} /> : <FaultNote fault={fault} />
}

interface Props {
  /** Left out for a new machine, which must be tested before it can be saved. */
  saved?: Draft & { hasSecrets: boolean }
  onSaved?: (id: string) => void
  onClose: () => void
}

export function MachineForm({ saved, onSaved, onClose }: Props): ReactNode {
  const [draft, setDraft] = useState<Draft>(saved ?? BLANK_DRAFT)
  const [trial, setTrial] = useState<Trial>()
  // Opens by itself once it has something to show, and never closes under the person's hands.
  const [showsAdvanced, setShowsAdvanced] = useState(false)
  if (!showsAdvanced && (draft.options || draft.accountIsSandbox)) setShowsAdvanced(true)
  const testing = useAction()
  const saving = useAction()
  const passed = trial !== undefined && !trial.fault
  const savesNext = passed || saved !== undefined

  const change = (changes: Partial<Draft>): void => {
    setDraft((current) => ({ ...current, ...changes }))
    saving.cancel()
    if ('name' in changes) return
    setTrial(undefined)
    testing.cancel()
  }
  const box = (name: 'host' | 'user' | 'port' | 'key' | 'password' | 'name' | 'options') => ({
    label: t(`form.${name}`),
    value: draft[name],
    onText: (text: string) => change({ [name]: text }),
  })
  /** Only shows what the hub will make of the host box anyway; the test reports any fault. */
  const spread = async (): Promise<void> => {
    const typed = { ...draft, password: '' }
    const result = await call('spread', typed).catch(() => typed)
    const changes = Object.entries(result).filter(
      ([name, value]) => value !== typed[name as keyof Draft],
    )
    setDraft((current) =>
      current.host === typed.host ? { ...current, ...Object.fromEntries(changes) } : current,
    )
  }
  const test = (): void => {
    setTrial(undefined)
    void spread()
    testing.run(async (signal) => setTrial(await call('test', draft, signal)))
  }
  const save = (): void =>
    saving.run(async () => {
      const id = await call('save', { ...draft, trialId: trial?.id ?? '' })
      if (trial?.unattended) await call('connect', { id })
      onSaved?.(id)
      onClose()
    })

  return (
    <Dialog
      title={saved ? t('form.edit', { name: saved.name }) : t('machines.add')}
      size="medium"
      onClose={onClose}
    >
      <form
        className="fh-stack"
        onSubmit={submits(() => testing.busy || (savesNext ? save : test)())}
      >
        <Field
          {...box('host')}
          placeholder={t('form.host.placeholder')}
          data-autofocus
          onBlur={() => void spread()}
        />
        {!saved && (
          <Aliases typed={draft.host} onChoose={(host) => change({ ...BLANK_DRAFT, host })} />
        )}
        <div className="fh-row fh-fields">
          <Field {...box('user')} />
          <Field {...box('port')} {...PORT_INPUT} className="fh-narrow" placeholder="22" />
        </div>
        <div className="fh-row fh-fields">
          <Field {...box('key')} placeholder={t('form.key.placeholder')} />
          <Field
            {...box('password')}
            type="password"
            autoComplete="new-password"
            placeholder={t(saved?.hasSecrets ? 'form.password.saved' : 'form.password.placeholder')}
          />
        </div>
        {saved?.hasSecrets && (
          <Checkbox
            label={t('form.forget')}
            checked={draft.forgetSecrets}
            onToggle={(forgetSecrets) => change({ forgetSecrets })}
          />
        )}
        <Field {...box('name')} placeholder={t('form.name.placeholder')} />
        <details className="fh-advanced" open={showsAdvanced}>
          <summary className="fh-label">{t('form.advanced')}</summary>
          <div className="fh-stack fh-tight">
            <Field {...box('options')} className="fh-code" placeholder="-J bastion" />
            <Checkbox
              label={t('form.account')}
              checked={draft.accountIsSandbox}
              onToggle={(accountIsSandbox) => change({ accountIsSandbox })}
            />
            <p className="fh-hint">{t('form.account.hint')}</p>
          </div>
        </details>
        {testing.busy && <Waiting text={t('form.testing')} />}
        {passed && <Findings findings={trial.findings} />}
        <FaultNote fault={saving.fault ?? testing.fault ?? trial?.fault} />
        <div className="fh-actions">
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

function Aliases({
  typed,
  onChoose,
}: {
  typed: string
  onChoose: (alias: string) => void
}): ReactNode {
  const { value: aliases = [] } = useLoaded((signal) => call('aliases', {}, signal), [])
  const matches = aliases.filter((alias) =>
    alias.toLowerCase().includes(typed.trim().toLowerCase()),
  )
  if (aliases.length === 0) return null
  // With no match the row stays, so that the form does not jump while typing.
  const shown = matches.length > 0 ? matches : aliases
  return (
    <div className="fh-chips" role="group" aria-label={t('form.aliases')}>
      <span className="fh-hint">{t('form.aliases')}</span>
      {shown.slice(0, MAX_ALIASES).map((alias) => (
        <Pill
          key={alias}
          active={alias === typed}
          aria-pressed={alias === typed}
          onClick={() => onChoose(alias)}
        >
          {alias}
        </Pill>
      ))}
      {shown.length > MAX_ALIASES && <span className="fh-hint">+{shown.length - MAX_ALIASES}</span>}
    </div>
  )
}
