import { StateDot, type StateDotState } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import type { Fault } from '../../coded-error.ts'
import type { LinkState } from '../../dsh/web/protocol.ts'
import { isTextKey, t } from '../text/translate.ts'

export type ShownState = LinkState | 'probing' | 'online' | 'offline' | 'removed'

const DOTS: Partial<Record<ShownState, StateDotState>> = {
  connecting: 'ongoing',
  connected: 'done',
  online: 'done',
  reconnecting: 'warning',
  failed: 'error',
  removed: 'error',
}

export function LinkDot({ state }: { state: ShownState }): ReactNode {
  const dot = DOTS[state]
  return dot ? <StateDot state={dot} /> : <span className="fh-idle-dot" />
}

/** Codes whose detail is the hub's own English, which our text already says. */
const OWN_DETAIL = /^(bad-(?!config$)|FS_(?!IO_ERROR$)|link-|command-)/

/** A fault in the page's language, above what ssh or the machine itself said. */
export function FaultNote({ fault }: { fault: Fault | undefined }): ReactNode {
  if (!fault) return null
  const key = `fault.${fault.code}`
  const [text, detail] = isTextKey(key)
    ? [t(key, fault.values), OWN_DETAIL.test(fault.code) ? '' : fault.values['detail']]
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
