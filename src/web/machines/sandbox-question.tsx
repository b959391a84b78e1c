import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import type { MachineView } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { useAction } from '../ui/requests.ts'
import { FaultNote } from '../ui/status.tsx'

/** Asked once of a machine on which nothing confines commands. The answer is saved with it. */
export function SandboxQuestion({ machine }: { machine: MachineView }): ReactNode {
  const action = useAction()
  const { id, name, sandboxFaults } = machine
  const answer = (isSandbox: boolean): void =>
    action.run(() => call('answerAboutSandbox', { id, isSandbox }))
  return (
    <div className="fh-stack fh-tight fh-sandbox" role="group" aria-label={t('sandbox.question')}>
      <p>
        {t('sandbox.none', { name })} <strong>{t('sandbox.question')}</strong>
      </p>
      <p className="fh-hint">{t('sandbox.hint')}</p>
      <SandboxFaults faults={sandboxFaults} />
      <FaultNote fault={action.fault} />
      <div className="fh-row fh-wrap">
        <Button size="sm" variant="outline" onClick={() => answer(false)}>
          {t('sandbox.no')}
        </Button>
        <Button size="sm" variant="outline" onClick={() => answer(true)}>
          {t('sandbox.yes')}
        </Button>
      </div>
    </div>
  )
}

/** Why each runner is of no use. */
export function SandboxFaults({ faults }: { faults: MachineView['sandboxFaults'] }): ReactNode {
  if (faults.length === 0) return null
  return (
    <div className="fh-reasons">
      {faults.map((fault, index) => (
        <FaultNote key={index} fault={fault} />
      ))}
    </div>
  )
}
