import type { Fault } from '../coded-error.ts'
import type { Revised, Snapshot } from '../dsh/web/protocol.ts'
import { follow } from './feed.ts'
import { createStore } from './store.ts'

const NOTHING_YET = { revision: '', machines: [], recalled: [], questions: [], forwards: [] }

/** The hub's machines, questions and forwards. With a fault, they are the last that were known. */
export const live = createStore<Revised<Snapshot> & { fault?: Fault }>(NOTHING_YET)

export function followHub(): () => void {
  return follow('watch', ({ value = NOTHING_YET, fault }) =>
    live.set(fault ? { ...value, questions: [], fault } : value),
  )
}
