// What the page's actions are doing, and how the last one ended. Each belongs to a place on the page.
import type { ReactNode } from 'react'
import type { Fault, FaultValues } from '../../coded-error.ts'
import { faultOf } from '../api.ts'
import { createStore } from '../store.ts'
import { t, type TextKey } from '../text/translate.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'

/** Worded when shown, so that it follows a change of language. */
type Words = [key: TextKey, values?: FaultValues]

export interface Outcome {
  success?: Words | undefined
  warning?: Words | undefined
  faults?: Fault[]
}

/** For news that outlives the control that caused it. */
export const TOP = 'top'

const activities = createStore<Record<string, Outcome & { progress?: Words }>>({})

/** Clears every earlier outcome, so that no old error stands beside a new success. */
export function announce(place: string, activity: Outcome & { progress?: Words }): void {
  const underWay = Object.entries(activities.get()).filter(([, { progress }]) => progress)
  activities.set({ ...Object.fromEntries(underWay), [place]: activity })
}

export function act(place: string, progress: Words, work: () => Promise<Outcome | void>): void {
  announce(place, { progress })
  const finish = (outcome: Outcome | void): void =>
    activities.set({ ...activities.get(), [place]: outcome ?? {} })
  work().then(finish, (error: unknown) => finish({ faults: [faultOf(error)] }))
}

export function useBusy(place: string): boolean {
  return activities.use()[place]?.progress !== undefined
}

export function ActivityNote({ place }: { place: string }): ReactNode {
  const { progress, success, warning, faults = [] } = activities.use()[place] ?? {}
  return (
    <>
      {progress && <Waiting text={t(...progress)} />}
      {success && (
        <p className="fh-fleet-success" role="status">
          {t(...success)}
        </p>
      )}
      {warning && (
        <p className="fh-fault" role="alert">
          {t(...warning)}
        </p>
      )}
      {faults.map((fault) => (
        <FaultNote key={fault.code} fault={fault} />
      ))}
    </>
  )
}
