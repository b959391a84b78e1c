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
/** News soon goes out of date, and what still holds is on its row. */
const NEWS_MS = 30_000

type Activity = Outcome & { progress?: Words }

const activities = createStore<Record<string, Activity>>({})

/** Clears every earlier outcome, so that no old error stands beside a new success. */
export function announce(place: string, activity: Activity): void {
  const underWay = Object.entries(activities.get()).filter(([, { progress }]) => progress)
  activities.set(Object.fromEntries(underWay))
  show(place, activity)
}

function show(place: string, activity: Activity): void {
  activities.set({ ...activities.get(), [place]: activity })
  if (place !== TOP || activity.progress) return
  setTimeout(() => {
    if (activities.get()[TOP] === activity) activities.set({ ...activities.get(), [TOP]: {} })
  }, NEWS_MS)
}

export function act(place: string, progress: Words, work: () => Promise<Outcome | void>): void {
  announce(place, { progress })
  work().then(
    (outcome) => show(place, outcome ?? {}),
    (error: unknown) => show(place, { faults: [faultOf(error)] }),
  )
}

/** The usual advice on these names boxes that only the machine form has. */
const LOGIN_FAULTS: Record<string, string[]> = {
  'fleet-bad-destination': ['no-login', 'no-host', 'bad-login', 'bad-sshArgs', 'bad-config'],
  'fleet-server-unreachable': ['unknown-host', 'unreachable', 'no-answer'],
  'fleet-login-refused': ['refused-login', 'wrong-answer', 'needs-person'],
  'fleet-no-sudo': ['enter-failed', 'enter-hangs'],
}

function inOwnWords(fault: Fault): Fault {
  const own = Object.entries(LOGIN_FAULTS).find(([, codes]) => codes.includes(fault.code))
  return { ...fault, code: own?.[0] ?? fault.code }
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
        <FaultNote key={fault.code} fault={inOwnWords(fault)} />
      ))}
    </>
  )
}
