import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { Question } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { live } from '../live.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Checkbox, Field, submits } from '../ui/fields.tsx'
import { useAction } from '../ui/requests.ts'
import { FaultNote } from '../ui/status.tsx'

/** Shows what ssh is asking, oldest first. */
export function Questions(): ReactNode {
  const [question] = live.use().questions
  return question && <QuestionDialog key={question.id} question={question} />
}

function QuestionDialog({ question }: { question: Question }): ReactNode {
  const [secret, setSecret] = useState('')
  const [remember, setRemember] = useState(question.wasSaved)
  const action = useAction()
  const { id, kind, prompt } = question
  const isHostKey = kind === 'host-key'
  const decline = (): void => action.run(() => call('decline', { id }))
  const answer = (): void =>
    action.run(() => call('answer', { id, text: isHostKey ? 'yes' : secret, remember }))

  return (
    <Dialog
      title={t(`ask.${kind}`, { name: question.machine })}
      size={isHostKey ? 'medium' : 'small'}
      onClose={decline}
    >
      <form className="fh-stack" onSubmit={submits(answer)}>
        {isHostKey ? (
          <>
            <p>{t('ask.host-key.body')}</p>
            {/* The buttons stand for ssh's last line, which asks for "yes" or "no". */}
            <pre className="fh-quote">{prompt.replace(/\nAre you sure you want.*$/, '')}</pre>
          </>
        ) : (
          <Field
            label={prompt}
            type="password"
            autoComplete={kind === 'code' ? 'one-time-code' : 'off'}
            data-autofocus
            value={secret}
            onText={setSecret}
          />
        )}
        {question.wasRefused && !isHostKey && (
          <p className="fh-fault" role="alert">
            {t('ask.refused')}
          </p>
        )}
        {question.canSave && (
          <Checkbox label={t('ask.remember')} checked={remember} onToggle={setRemember} />
        )}
        <FaultNote fault={action.fault} />
        <div className="fh-actions">
          <Button variant="outline" onClick={decline}>
            {t('cancel')}
          </Button>
          <Button variant="primary" type="submit" disabled={action.busy}>
            {t(isHostKey ? 'ask.trust' : 'ask.continue')}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}
