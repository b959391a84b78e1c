import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { MachineView } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { live } from '../live.ts'
import { MachineCard } from '../machines/card.tsx'
import type { SessionProps } from '../shell.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { useAction, useLoaded } from '../ui/requests.ts'
import { LinkDot, Sentence } from '../ui/status.tsx'

/** In a remote session's header: the machine and its link. It opens the machine's card. */
export function MachineBadge(props: SessionProps): ReactNode {
  const place = useSessionPlace(props)
  const [open, setOpen] = useState(false)
  if (!place) return null
  const { machine, path } = place
  if (!machine) {
    return (
      <span className="fh-badge">
        <LinkDot state="failed" />
        {t('state.removed')}
      </span>
    )
  }
  const { name, state, roundTripMs } = machine
  const where = `${name}:${path}`
  return (
    <>
      <button
        type="button"
        className="fh-badge"
        title={where}
        aria-label={`${name}: ${t(`state.${state}`)}`}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <LinkDot state={state} />
        {name}
        <span className="fh-badge-detail">
          {roundTripMs === undefined ? t(`state.${state}`) : `${roundTripMs} ms`}
        </span>
      </button>
      {open && (
        <Dialog title={where} size="large" onClose={() => setOpen(false)}>
          <MachineCard machine={machine} />
        </Dialog>
      )}
    </>
  )
}

/** Above the message box, while the session's machine is out of reach. */
export function LinkBanner(props: SessionProps): ReactNode {
  const place = useSessionPlace(props)
  const action = useAction()
  if (!place) return null
  const { machine } = place
  if (!machine) {
    return (
      <div className="fh-banner" role="status">
        <LinkDot state="failed" />
        {t('session.removed')}
      </div>
    )
  }
  const { id, name, state } = machine
  if (state !== 'reconnecting' && state !== 'failed') return null
  const fault = action.fault ?? (state === 'failed' ? machine.fault : undefined)
  return (
    <div className="fh-banner" role="status">
      <LinkDot state={state} />
      <div className="fh-grow">
        {t(`session.${state}`, { name })}
        {fault && (
          <p className="fh-hint">
            <Sentence text={fault.message} />
          </p>
        )}
      </div>
      <Button size="sm" variant="outline" onClick={() => action.run(() => call('connect', { id }))}>
        {t(state === 'failed' ? 'card.reconnect' : 'session.retryNow')}
      </Button>
    </div>
  )
}

/** Nothing for a local session, and no machine for one whose machine was removed. */
function useSessionPlace({
  sessionId,
  useSessions,
}: SessionProps): { path: string; machine: MachineView | undefined } | undefined {
  const cwd = useSessions((sessions) => sessions.byId[sessionId]?.cwd)
  const { machines, recalled, revision, fault } = live.use()
  const isCurrent = revision !== '' && !fault
  const { value: place } = useLoaded(
    async (signal) => (cwd && isCurrent ? call('place', { cwd }, signal) : null),
    [cwd, isCurrent],
  )
  if (!place) return undefined
  return {
    path: place.path,
    machine: [...machines, ...recalled].find(({ id }) => id === place.machineId),
  }
}
