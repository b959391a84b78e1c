import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { ForwardView } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { live } from '../live.ts'
import { t } from '../text/translate.ts'
import { Field, PORT_INPUT, submits } from '../ui/fields.tsx'
import { useAction } from '../ui/requests.ts'
import { LinkDot, FaultNote } from '../ui/status.tsx'
import { MachineSelect, useChosenMachine } from './select.tsx'

export function Forwards(): ReactNode {
  const { forwards } = live.use()
  const [machine, choose] = useChosenMachine()
  const [remotePort, setRemotePort] = useState('')
  const [localPort, setLocalPort] = useState('')
  const action = useAction()
  if (!machine) return null
  const open = (): void =>
    action.run(async () => {
      await call('openForward', { id: machine.id, remotePort, localPort })
      setRemotePort('')
      setLocalPort('')
    })

  return (
    <section className="fh-stack fh-forwards" aria-label={t('forwards.title')}>
      <h2 className="fh-title">{t('forwards.title')}</h2>
      <p className="fh-intro">{t('forwards.intro')}</p>
      {forwards.map((forward) => (
        <ForwardRow key={forward.localPort} forward={forward} />
      ))}
      <form className="fh-row fh-fields" onSubmit={submits(open)}>
        <MachineSelect machine={machine} onChoose={choose} />
        <Field
          {...PORT_INPUT}
          label={t('forwards.remotePort')}
          className="fh-narrow"
          placeholder="3000"
          value={remotePort}
          onText={setRemotePort}
        />
        <Field
          {...PORT_INPUT}
          label={t('forwards.localPort')}
          className="fh-narrow"
          placeholder={t('forwards.automatic')}
          value={localPort}
          onText={setLocalPort}
        />
        <Button variant="outline" className="fh-beside" type="submit" disabled={action.busy}>
          {t('forwards.open')}
        </Button>
      </form>
      <FaultNote fault={action.fault} />
    </section>
  )
}

function ForwardRow({ forward }: { forward: ForwardView }): ReactNode {
  const action = useAction()
  const { localPort, target, state } = forward
  const close = (): void => action.run(() => call('closeForward', { localPort: String(localPort) }))
  return (
    <div className="fh-card fh-forward">
      <div className="fh-row">
        <a href={`http://127.0.0.1:${localPort}/`} target="_blank" rel="noreferrer">
          127.0.0.1:{localPort}
        </a>
        <span className="fh-login">→ {target}</span>
        <span className="fh-state">
          <LinkDot state={state === 'open' ? 'connected' : 'reconnecting'} />
          {t(`forwards.state.${state}`)}
        </span>
        <Button size="sm" onClick={close}>
          {t('forwards.close')}
        </Button>
      </div>
      <FaultNote fault={action.fault ?? forward.fault} />
    </div>
  )
}
