// What is said above the message box.
import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import type { MachineView } from '../../dsh/web/protocol.ts'
import { live } from '../live.ts'
import { connect } from '../machines/expected.ts'
import { SandboxQuestion } from '../machines/sandbox-question.tsx'
import type { DockProps } from '../shell.ts'
import { createStore } from '../store.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Notice } from '../ui/notice.tsx'
import { useAction } from '../ui/requests.ts'
import { FaultNote, LinkDot, type ShownState } from '../ui/status.tsx'
import { PlaceDialog } from './badge.tsx'
import { useSessionPlace } from './place.ts'

const MENTION_AT_END = /(^|\s)@\S*$/

export function SessionBars(props: DockProps): ReactNode {
  const place = useSessionPlace(props)
  const preset = props.useSessions((sessions) => sessions.byId[props.sessionId]?.agentPreset)
  if (!place) return null
  const { machine, address } = place
  if (!machine) return <Bar state="removed">{t('session.removed', { address })}</Bar>
  if (machine.asksAboutSandbox && machine.state === 'connected') {
    return (
      <div className="fh-banner fh-banner-tall">
        <SandboxQuestion machine={machine} />
      </div>
    )
  }
  return (
    <>
      {/* This preset's shell is a terminal, which ends with its link. */}
      <LinkBar machine={machine} outlivesLink={machine.keepsCommands && preset !== 'minimal'} />
      {MENTION_AT_END.test(props.input?.draft ?? '') && <MentionNotice machine={machine} />}
    </>
  )
}

interface LinkBarProps {
  machine: MachineView
  outlivesLink: boolean
}

function LinkBar({ machine, outlivesLink }: LinkBarProps): ReactNode {
  const action = useAction()
  const { id, name, state } = machine
  if (state !== 'reconnecting' && state !== 'failed') return null
  const retry = (
    <Button size="sm" variant="outline" onClick={() => action.run(() => connect(id))}>
      {t(state === 'failed' ? 'card.reconnect' : 'session.retryNow')}
    </Button>
  )
  const dropped = outlivesLink ? 'session.dropped' : 'session.droppedAndEnded'
  return (
    <Bar state={state} action={retry}>
      {t(state === 'failed' ? 'session.failed' : dropped, { name })}
      <FaultNote fault={action.fault ?? (state === 'failed' ? machine.fault : undefined)} />
    </Bar>
  )
}

/** dsh's menu takes a failure for an empty list, and is drawn over our bar. */
function MentionNotice({ machine: { name, state } }: { machine: MachineView }): ReactNode {
  // A waiting question has the same strip, and is the thing to act on.
  if (live.use().questions.length > 0) return null
  if (state !== 'connecting' && state !== 'reconnecting' && state !== 'failed') return null
  return <Notice>{t('session.noMentions', { name })}</Notice>
}

function Bar(props: { state: ShownState; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="fh-banner" role="status">
      <LinkDot state={props.state} />
      <div className="fh-grow">{props.children}</div>
      {props.action}
    </div>
  )
}

/** The new session in which `/remote` was just run. */
export const askedWhere = createStore<string | undefined>(undefined)

/** dsh shows a command's answer only once a session has a message, so before that we answer. */
export function RemoteAnswer(props: DockProps): ReactNode {
  const place = useSessionPlace(props)
  if (askedWhere.use() !== props.sessionId || place === undefined) return null
  const close = (): void => askedWhere.set(undefined)
  if (place) return <PlaceDialog place={place} onClose={close} />
  return (
    <Dialog title="/remote" onClose={close}>
      <p>{t('session.local')}</p>
    </Dialog>
  )
}
