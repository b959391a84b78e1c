/** Tells a session of something that happened outside its tool calls. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import { boundContextSummary, createUserMessage } from '@deepseek-ai/dsh-llm'
import type { UserMessage } from '@deepseek-ai/dsh-session'
import { pluginSource } from '../later/message-source.ts'

export interface Notice {
  /** What the model reads. */
  text: string
  /** The one line that the person sees in the transcript. */
  summary: string
}

/** The model reads it before its next step. With `wake`, an idle session starts a turn for it. */
export function notify(agent: Agent, notice: Notice, { wake = false } = {}): void {
  const message = noticeMessage(agent, notice)
  if (wake && agent.status === 'idle') agent.followup(message)
  else agent.inject(message)
}

/** For a listener of `agent/pre-step`, which can add it to the step that is about to begin. */
export function noticeMessage({ session }: Agent, { text, summary }: Notice): UserMessage {
  return createUserMessage({
    content: [{ type: 'text', text }],
    source: { ...pluginSource(session), form: 'notice', summary: boundContextSummary(summary) },
  })
}
