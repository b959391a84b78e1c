import { type ReactNode, useEffect, useState } from 'react'
import type { MachineView } from '../../dsh/web/protocol.ts'
import { jobsChanged, running, useJobs } from '../jobs/use-jobs.ts'
import { MachineCard } from '../machines/card.tsx'
import type { SessionProps } from '../shell.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { LinkDot } from '../ui/status.tsx'
import { type ShownPlace, useSessionPlace } from './place.ts'

const JOBS_POLL_MS = 15_000

/** In a remote session's header: the machine and its link. It opens the machine's card. */
export function MachineBadge(props: SessionProps): ReactNode {
  const place = useSessionPlace(props)
  const mode = props.useProjection('permissions')?.currentValue
  const [open, setOpen] = useState(false)
  const isWorking = props.useSessions((sessions) => sessions.byId[props.sessionId]?.running)
  const count = running(useJobs(place?.machine, JOBS_POLL_MS).jobs).length
  // A turn may have started a job.
  useEffect(() => {
    if (!isWorking) jobsChanged()
  }, [isWorking])
  if (!place) return null
  const { machine, name, address } = place
  const state = machine?.state ?? 'removed'
  const warning = machine && confinementWarning(machine, mode)
  const jobs = count > 0 && state === 'connected' && t('badge.jobs', { count })
  const detail = machine?.roundTripMs ? `${machine.roundTripMs} ms` : t(`state.${state}`)
  return (
    <>
      <button
        type="button"
        className="fh-badge"
        title={address}
        aria-label={[`${name}: ${t(`state.${state}`)}`, jobs, warning].filter(Boolean).join(', ')}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <LinkDot state={state} />
        <span className="fh-badge-name">{name}</span>
        <span className="fh-badge-detail">{detail}</span>
        {jobs && <span>{jobs}</span>}
        {warning && <span className="fh-badge-warning">{warning}</span>}
      </button>
      {open && <PlaceDialog place={place} onClose={() => setOpen(false)} />}
    </>
  )
}

interface Props {
  place: ShownPlace
  onClose: () => void
}

export function PlaceDialog({ place: { machine, address }, onClose }: Props): ReactNode {
  return (
    <Dialog title={address} size="large" onClose={onClose}>
      {machine ? <MachineCard machine={machine} /> : <p>{t('session.removed', { address })}</p>}
    </Dialog>
  )
}

function confinementWarning(
  { sandbox, isUnconfined }: MachineView,
  mode?: string,
): string | undefined {
  if (isUnconfined || mode === 'danger-full-access') return t('badge.unconfined')
  return sandbox === 'none' ? t('badge.noSandbox') : undefined
}
