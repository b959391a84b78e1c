import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { Question } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Checkbox, Field, submits } from '../ui/fields.tsx'
import { useAction } from '../ui/requests.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'
import { expected } from './expected.ts'

export function QuestionDialog({ question }: { question: Question }): ReactNode {
  const [secret, setSecret] = useState('')
  const [remember, setRemember] = useState(question.wasSaved)
  const action = useAction()
  const { id, machineId, kind, prompt } = question
  const isSecret = kind !== 'host-key' && kind !== 'sign-in'
  const lines = prompt.trim().split('\n')
  const decline = (): void => {
    expected.set(undefined)
    action.run(() => call('decline', { id }))
  }
  const answer = (): void => {
    // The login's next question follows from this one.
    expected.set(machineId)
    action.run(() => call('answer', { id, text: isSecret ? secret : 'yes', remember }))
  }

  return (
    <Dialog
      title={t(`ask.${kind}`, { name: question.machine })}
      size={isSecret ? 'small' : 'medium'}
      onClose={decline}
    >
      <form className="fh-stack" onSubmit={submits(answer)}>
        {kind === 'host-key' && <HostKey prompt={prompt} />}
        {kind === 'sign-in' && <SignIn prompt={prompt} />}
        {isSecret && lines.length > 1 && <Banner text={lines.slice(0, -1).join('\n')} />}
        {isSecret && (
          <Field
            label={lines.at(-1) ?? ''}
            type="password"
            autoComplete={kind === 'code' ? 'one-time-code' : 'off'}
            data-autofocus
            value={secret}
            onText={setSecret}
          />
        )}
        {isSecret && question.wasRefused && (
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
          {kind !== 'sign-in' && (
            <Button variant="primary" type="submit" disabled={action.busy}>
              {t(isSecret ? 'ask.continue' : 'ask.trust')}
            </Button>
          )}
        </div>
      </form>
    </Dialog>
  )
}

function HostKey({ prompt }: { prompt: string }): ReactNode {
  return (
    <>
      <p>{t('ask.host-key.body')}</p>
      {/* The buttons stand for ssh's last line, which asks for "yes" or "no". */}
      <pre className="fh-quote">{prompt.replace(/\nAre you sure you want.*$/, '')}</pre>
    </>
  )
}

function SignIn({ prompt }: { prompt: string }): ReactNode {
  return (
    <>
      <p>{t('ask.sign-in.body')}</p>
      <Banner text={prompt} />
      <Waiting text={t('ask.sign-in.waiting')} />
    </>
  )
}

/** The machine wrote the text, so only https addresses become links, and each reads as it leads. */
function Banner({ text }: { text: string }): ReactNode {
  const parts = text.trim().split(/(https:\/\/[^\s<>"']*[^\s<>"'.,)])/)
  return (
    <pre className="fh-quote">
      {parts.map((part, index) =>
        index % 2 ? (
          <a key={index} href={part} target="_blank" rel="noreferrer">
            {part}
          </a>
        ) : (
          part
        ),
      )}
    </pre>
  )
}
