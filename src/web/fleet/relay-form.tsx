import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { RelayDraft, RelayResult } from '../../dsh/web/fleet/protocol.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { Checkbox, Field, PORT_INPUT, submits } from '../ui/fields.tsx'
import { PlusIcon } from '../ui/icons.ts'
import { act, ActivityNote, announce, TOP, useBusy } from './activity.tsx'

const PLACE = 'add relay'
const BLANK: RelayDraft = {
  destination: '',
  name: '',
  address: '',
  port: '',
  joinPort: '',
  replace: false,
}

export function announceRelay({ name, warnings }: RelayResult): void {
  announce(
    TOP,
    warnings.length > 0 ? { faults: warnings } : { success: ['fleet.relayReady', { name }] },
  )
}

export function RelayForm({ isFirst }: { isFirst: boolean }): ReactNode {
  const [draft, setDraft] = useState<RelayDraft>()
  const busy = useBusy(PLACE)
  if (!draft && !isFirst) {
    return (
      <div>
        <Button variant="outline" icon={<PlusIcon size={14} />} onClick={() => setDraft(BLANK)}>
          {t('fleet.addRelay')}
        </Button>
      </div>
    )
  }
  const typed = draft ?? BLANK
  const box = (name: Exclude<keyof RelayDraft, 'replace'>) => ({
    label: t(`fleet.form.${name}`),
    value: typed[name],
    onText: (text: string) => setDraft({ ...typed, [name]: text }),
  })
  const add = (): void =>
    act(PLACE, ['fleet.settingUp'], async () => {
      announceRelay(await call('addRelay', typed))
      setDraft(undefined)
    })

  return (
    <form className="fh-stack" onSubmit={submits(() => busy || add())}>
      <p className="fh-hint">{t('fleet.form.hint')}</p>
      <div className="fh-fleet-form">
        <Field {...box('destination')} placeholder="root@vps.example.com" autoFocus={!isFirst} />
        <Field {...box('name')} />
        <Button variant="primary" type="submit" disabled={busy}>
          {t('fleet.setUp')}
        </Button>
      </div>
      <details className="fh-stack">
        <summary className="fh-label">{t('form.advanced')}</summary>
        <div className="fh-fleet-form">
          <Field {...box('address')} placeholder={t('fleet.form.address.placeholder')} />
          <Field {...box('port')} {...PORT_INPUT} placeholder="2222" />
          <Field {...box('joinPort')} {...PORT_INPUT} placeholder="8443" />
          <Checkbox
            label={t('fleet.form.replace')}
            checked={typed.replace}
            onToggle={(replace) => setDraft({ ...typed, replace })}
          />
        </div>
      </details>
      <ActivityNote place={PLACE} />
    </form>
  )
}
