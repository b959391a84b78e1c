import { Button, Pill } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import {
  ACCOUNT_BOXES,
  BLANK_DRAFT,
  differs,
  type SavedDraft,
  type Trial,
} from '../../dsh/web/protocol.ts'
import { withPackageCaches } from '../../world/sandbox/caches.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { Checkbox, Field, PORT_INPUT } from '../ui/fields.tsx'
import { useLoaded } from '../ui/requests.ts'
import type { Form } from './form-state.ts'

const MAX_ALIASES = 8
const ADVANCED_BOXES = ['options', 'enter', 'writable', 'passEnv', 'confinement'] as const

interface Props {
  form: Form
  saved: SavedDraft | undefined
}

export function LoginFields({ form, saved }: Props): ReactNode {
  const { box, change, draft } = form
  const hasMoved = saved !== undefined && differs(draft, saved.draft, ACCOUNT_BOXES)
  const keepsPassword =
    saved?.hasPassword && !hasMoved && !draft.forgetSecrets && !form.trial?.lostSecret
  return (
    <>
      <Field
        {...box('host')}
        // A whole command says by itself where it leads.
        onText={(host) => change({ host, ...(/\S\s+\S/.test(host) && { enter: '' }) })}
        placeholder={t('form.host.placeholder')}
        data-autofocus
        onBlur={() => void form.spread()}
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
          placeholder={t(keepsPassword ? 'form.password.saved' : 'form.password.placeholder')}
        />
      </div>
      {saved?.hasPassword && hasMoved && <p className="fh-hint">{t('form.password.moved')}</p>}
      {saved?.hasSecrets && (
        <Checkbox
          label={t('form.forget')}
          checked={draft.forgetSecrets}
          onToggle={(forgetSecrets) => change({ forgetSecrets })}
        />
      )}
    </>
  )
}

export function AdvancedFields({ form, saved }: Props): ReactNode {
  const { box, change, draft } = form
  // Opens by itself once it has something to show, and never closes under the person's hands.
  const [isOpen, setOpen] = useState(false)
  if (!isOpen && differs(draft, BLANK_DRAFT, ADVANCED_BOXES)) setOpen(true)
  return (
    <details className="fh-advanced" open={isOpen}>
      <summary className="fh-label">{t('form.advanced')}</summary>
      <div className="fh-stack">
        {!saved?.isEnrolled && (
          <>
            <Field {...box('options')} className="fh-code" placeholder="-J bastion" />
            <Field
              {...box('enter')}
              className="fh-code"
              placeholder="docker exec -i app"
              hint={t('form.enter.hint')}
            />
          </>
        )}
        <Field
          {...box('writable')}
          className="fh-code"
          placeholder="~/.cache, /data"
          hint={t('form.writable.hint')}
          beside={<CachesButton form={form} />}
        />
        <Field
          {...box('passEnv')}
          className="fh-code"
          placeholder="HF_TOKEN"
          hint={t('form.passEnv.hint')}
        />
        <div>
          <Checkbox
            label={t('form.account')}
            checked={draft.confinement === 'account'}
            onToggle={(isSandbox) => change({ confinement: isSandbox ? 'account' : 'auto' })}
          />
          <p className="fh-hint">{t('form.account.hint')}</p>
        </div>
      </div>
    </details>
  )
}

/** Lets pip, npm and the like keep their downloads, in one step. */
export function CachesButton({ form: { draft, change } }: { form: Form }): ReactNode {
  const folders = draft.writable.split(',').flatMap((folder) => folder.trim() || [])
  const withCaches = withPackageCaches(folders)
  const areAdded = withCaches.every((folder) => folders.includes(folder))
  return (
    <Button
      size="sm"
      variant="outline"
      disabled={areAdded}
      onClick={() => change({ writable: withCaches.join(', ') })}
    >
      {t(areAdded ? 'form.caches.added' : 'form.caches')}
    </Button>
  )
}

export function Containers(props: { form: Form; containers: Trial['containers'] }): ReactNode {
  const { form, containers } = props
  if (containers.length === 0) return null
  return (
    <div className="fh-chips" role="group" aria-label={t('form.containers')}>
      <span className="fh-hint">{t('form.containers')}</span>
      {containers.map(({ name, image, enter }) => (
        <Pill
          key={enter}
          title={image}
          onClick={() => form.change({ enter, name: form.draft.name || name })}
        >
          {name}
        </Pill>
      ))}
    </div>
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
