import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { InviteView } from '../../fleet/overview.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { Field, submits } from '../ui/fields.tsx'
import { act, ActivityNote, TOP, useBusy } from './activity.tsx'
import { Countdown, Section } from './parts.tsx'

export function Requests({ requests }: { requests: InviteView[] }): ReactNode {
  const [code, setCode] = useState('')
  const [name, setName] = useState('')
  // What was said of a code holds only for the requests that were there.
  const place = `approve ${requests.map(({ id }) => id).join()}`
  const busy = useBusy(place)
  const approve = (): void =>
    act(place, ['fleet.approving'], async () => {
      followJoin(await call('approve', { code, name }))
      setCode('')
      setName('')
    })

  return (
    <Section title={t('fleet.requests')} className="fh-fleet-attention">
      <ul className="fh-fleet-list">
        {requests.map((invite) => (
          <Request key={invite.id} invite={invite} />
        ))}
      </ul>
      <form className="fh-fleet-form" onSubmit={submits(() => busy || approve())}>
        <Field
          label={t('fleet.code')}
          className="fh-code"
          placeholder="XXXXX-XXXXX"
          value={code}
          onText={setCode}
        />
        <Field label={t('fleet.optionalName')} value={name} onText={setName} />
        <Button variant="primary" type="submit" disabled={busy}>
          {t('fleet.approve')}
        </Button>
      </form>
      <ActivityNote place={place} />
      <p className="fh-hint">{t('fleet.code.hint')}</p>
    </Section>
  )
}

function Request({ invite }: { invite: InviteView }): ReactNode {
  const { id, request, expiresAt, abandoned } = invite
  const deny = (): void =>
    act(TOP, ['working'], async () => {
      await call('deny', { id })
    })
  return (
    <li>
      <div className="fh-fleet-line">
        <strong>{`${request?.user}@${request?.hostname}`}</strong>
        <span>{request?.os}</span>
        <Countdown until={expiresAt} />
        <Button variant="outline" size="sm" className="fh-danger" onClick={deny}>
          {t('fleet.deny')}
        </Button>
      </div>
      {abandoned && <p className="fh-fault">{t('fleet.abandoned')}</p>}
    </li>
  )
}

/** An approval is not yet a success: the machine has still to open its tunnel. */
function followJoin({ name, inviteId }: { name: string; inviteId: string }): void {
  act(TOP, ['fleet.joining', { name }], async () =>
    (await call('awaitJoin', { inviteId }))
      ? { success: ['fleet.joined', { name }] }
      : { warning: ['fleet.notJoined', { name }] },
  )
}
