import { StateDot } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import type { Fault } from '../../coded-error.ts'
import type { LinkState } from '../../dsh/web/protocol.ts'
import { isTextKey, t } from '../text/translate.ts'

const DOTS = {
  connecting: 'ongoing',
  connected: 'done',
  reconnecting: 'warning',
  failed: 'error',
} as const

export function LinkDot({ state }: { state: LinkState }): ReactNode {
  return state === 'idle' ? <span className="fh-idle-dot" /> : <StateDot state={DOTS[state]} />
}

/** A fault in the page's language, above what ssh or the machine itself said. */
export function FaultNote({ fault }: { fault: Fault | undefined }): ReactNode {
  if (!fault) return null
  const key = `fault.${fault.code}`
  const [text, detail] = isTextKey(key)
    ? [t(key, fault.values), fault.values['detail']]
    : [t('fault.unexpected'), fault.message]
  return (
    <div className="fh-fault" role="alert">
      <Sentence text={text} />
      {detail && <samp>{detail}</samp>}
    </div>
  )
}

/** One of our texts, which put commands between backticks. */
export function Sentence({ text }: { text: string }): ReactNode {
  const parts = text.split(/`([^`]+)`/)
  return (
    <span>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</span>
  )
}

export function Waiting({ text }: { text: string }): ReactNode {
  return (
    <p className="fh-row fh-hint" role="status">
      <StateDot state="ongoing" />
      {text}
    </p>
  )
}
