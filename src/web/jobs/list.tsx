import { Button, StateDot, type StateDotState } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { MachineView } from '../../dsh/web/protocol.ts'
import type { KeptJob } from '../../jobs/job.ts'
import { call } from '../api.ts'
import { ago } from '../text/time.ts'
import { t } from '../text/translate.ts'
import { Confirm } from '../ui/confirm.tsx'
import { FaultNote } from '../ui/status.tsx'
import { JobLog } from './log.tsx'
import { jobsChanged, running, useJobs } from './use-jobs.ts'

const POLL_MS = 5000
const FIRST_ROWS = 5

export function JobList({ machine }: { machine: MachineView }): ReactNode {
  const { jobs = [], fault } = useJobs(machine, POLL_MS)
  const [showsAll, setShowsAll] = useState(false)
  const isConnected = machine.state === 'connected'
  if (jobs.length === 0) return <FaultNote fault={isConnected ? fault : undefined} />
  const sorted = [...new Set([...running(jobs), ...jobs])]
  const shown = showsAll ? sorted : sorted.slice(0, FIRST_ROWS)
  return (
    <section className="fh-stack fh-tight" aria-label={t('jobs.title')}>
      <p className="fh-hint">{t(isConnected ? 'jobs.title' : 'jobs.lastSeen')}</p>
      {shown.map((job) => (
        <JobRow key={`${job.name} ${job.startedAt}`} machine={machine} job={job} />
      ))}
      {shown.length < jobs.length && (
        <Button size="sm" onClick={() => setShowsAll(true)}>
          {t('jobs.showAll', { count: jobs.length })}
        </Button>
      )}
    </section>
  )
}

function JobRow({ machine, job }: { machine: MachineView; job: KeptJob }): ReactNode {
  const [showsLog, setShowsLog] = useState(false)
  const [confirming, setConfirming] = useState<'stop' | 'remove'>()
  const { id } = machine
  const { name, state, startedAt, endedAt } = job
  const isConnected = machine.state === 'connected'
  const ending = state === 'running' ? 'stop' : 'remove'
  const age = endedAt
    ? t('jobs.ended', { ago: ago(Date.now() - endedAt) })
    : t('jobs.started', { ago: ago(Date.now() - startedAt) })
  return (
    <div className="fh-job" role="group" aria-label={name}>
      <div className="fh-row">
        <StateDot state={dotOf(job)} />
        <p className="fh-job-heading fh-grow">
          <span className="fh-name">{name}</span>
          <span className="fh-hint">
            {t(`jobs.state.${state}`, { code: job.exitCode ?? '' })}
            {state !== 'unreadable' && ` · ${age}`}
          </span>
        </p>
        <Button size="sm" aria-expanded={showsLog} onClick={() => setShowsLog(!showsLog)}>
          {t('jobs.log')}
        </Button>
        <Button size="sm" disabled={!isConnected} onClick={() => setConfirming(ending)}>
          {t(`jobs.${ending}`)}
        </Button>
      </div>
      {/* Only a kept job has a name that says what it is. */}
      {(showsLog || job.origin !== 'kept') && (
        <p className="fh-hint fh-code fh-job-command">{`${job.cwd}$ ${job.command}`}</p>
      )}
      {showsLog && (
        <>
          {job.origin !== 'kept' && <p className="fh-hint">{t(`jobs.origin.${job.origin}`)}</p>}
          <JobLog
            machineId={id}
            name={name}
            isConnected={isConnected}
            isRunning={state === 'running'}
          />
        </>
      )}
      {confirming && (
        <Confirm
          title={t(`jobs.${confirming}.title`, { name })}
          verb={t(`jobs.${confirming}`)}
          onConfirm={() => call(`${confirming}Job`, { id, name }).finally(jobsChanged)}
          onClose={() => setConfirming(undefined)}
        >
          <p>{t(`jobs.${confirming}.body`)}</p>
        </Confirm>
      )}
    </div>
  )
}

function dotOf({ state, exitCode }: KeptJob): StateDotState {
  if (state === 'running') return 'ongoing'
  if (state !== 'exited') return 'warning'
  return exitCode === 0 ? 'done' : 'error'
}
