import { StateDot } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import type { LinkState, Problem } from '../../dsh/web/protocol.ts'
import { CHINESE_REFUSALS } from '../text/refusals-zh.ts'
import { isTextKey, language, t } from '../text/translate.ts'

const DOTS = {
  connecting: 'ongoing',
  connected: 'done',
  reconnecting: 'warning',
  failed: 'error',
} as const

export function LinkDot({ state }: { state: LinkState }): ReactNode {
  return state === 'idle' ? <span className="fh-idle-dot" /> : <StateDot state={DOTS[state]} />
}

/** A known kind of fault is named in the user's language, above the hub's own words. */
export function ProblemNote({ problem }: { problem: Problem | undefined }): ReactNode {
  if (!problem) return null
  const { kind = '', message } = problem
  const headline = `problem.${kind}`
  return (
    <div className="fh-problem" role="alert">
      {isTextKey(headline) && <strong>{t(headline)}</strong>}
      <Sentence text={(language() === 'zh' && CHINESE_REFUSALS[kind]) || message} />
    </div>
  )
}

/** The hub's words, which put commands between backticks. */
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
