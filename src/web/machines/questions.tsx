import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useEffect, useState } from 'react'
import type { Question } from '../../dsh/web/protocol.ts'
import { live, useMachine } from '../live.ts'
import { t } from '../text/translate.ts'
import { Notice } from '../ui/notice.tsx'
import { expected, forgetOnTyping } from './expected.ts'
import { QuestionDialog } from './question-dialog.tsx'

/** What ssh is asking, oldest first. A question that nobody expects waits to be clicked. */
export function Questions(): ReactNode {
  const { questions } = live.use()
  const expectedId = expected.use()
  const [openId, setOpenId] = useState<string>()
  useEffect(forgetOnTyping, [])
  const isThrough = useMachine(expectedId)?.state === 'connected'
  useEffect(() => {
    if (isThrough) expected.set(undefined)
  }, [isThrough])

  const open =
    questions.find(({ id }) => id === openId) ??
    // A login that is no machine's, such as to a new relay, is always one that she began.
    questions.find(({ machineId }) => machineId === undefined || machineId === expectedId)
  if (open && open.id !== openId) setOpenId(open.id)
  if (open) return <QuestionDialog key={open.id} question={open} />
  return (
    questions[0] && (
      <Notice>
        <WaitingQuestion question={questions[0]} />
      </Notice>
    )
  )
}

export function WaitingQuestion({ question }: { question: Question }): ReactNode {
  const { kind, machine, machineId } = question
  return (
    <>
      <span className="fh-grow">{t(`waits.${kind}`, { name: machine })}</span>
      <Button size="sm" variant="primary" onClick={() => expected.set(machineId)}>
        {t(kind === 'sign-in' ? 'waits.show' : 'waits.answer')}
      </Button>
    </>
  )
}
