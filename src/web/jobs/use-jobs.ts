import { useEffect, useState } from 'react'
import type { Fault } from '../../coded-error.ts'
import type { MachineView } from '../../dsh/web/protocol.ts'
import type { KeptJob } from '../../jobs/job.ts'
import { call, faultOf } from '../api.ts'
import { repeatWhileVisible } from '../repeat.ts'
import { createStore } from '../store.ts'

interface Listed {
  /** The last that were seen, if the machine has answered at all. */
  jobs?: KeptJob[] | undefined
  fault?: Fault
}

/** Counts what may have started or ended a job, so that every view asks again at once. */
const changes = createStore(0)

export function jobsChanged(): void {
  changes.set(changes.get() + 1)
}

/** A machine's kept jobs, asked for only while it is connected. */
export function useJobs(machine: MachineView | undefined, everyMs: number): Listed {
  const [listed, setListed] = useState<Listed & { id?: string }>({})
  const id = machine?.state === 'connected' ? machine.id : undefined
  const changeCount = changes.use()
  useEffect(() => {
    if (id === undefined) return undefined
    return repeatWhileVisible(async (signal) => {
      try {
        const jobs = await call('listJobs', { id }, signal)
        if (jobs) setListed({ id, jobs })
      } catch (error) {
        if (!signal.aborted) setListed({ id, fault: faultOf(error) })
      }
      return everyMs
    })
  }, [id, everyMs, changeCount])
  return listed.id === machine?.id ? listed : {}
}

export function running(jobs: KeptJob[] = []): KeptJob[] {
  return jobs.filter(({ state }) => state === 'running')
}
