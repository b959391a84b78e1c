import type { Fault } from '../coded-error.ts'
import type { MachineView, Revised, Snapshot } from '../dsh/web/protocol.ts'
import { follow } from './feed.ts'
import { createStore } from './store.ts'

const NOTHING_YET = { revision: '', machines: [], recalled: [], questions: [], forwards: [] }

/** The hub's machines, questions and forwards. With a fault, they are the last that were known. */
export const live = createStore<Revised<Snapshot> & { fault?: Fault }>(NOTHING_YET)

/** How often dsh has come back after not answering. */
export const hubReturns = createStore(0)

export function followHub(): () => void {
  return follow('watch', ({ value = NOTHING_YET, fault }) => {
    if (!fault && live.get().fault) hubReturns.set(hubReturns.get() + 1)
    live.set(fault ? { ...outdated(value), fault } : value)
  })
}

/** Also finds the unsaved login of a past `farhand run`. */
export function useMachine(id: string | undefined): MachineView | undefined {
  const { machines, recalled } = live.use()
  return [...machines, ...recalled].find((machine) => machine.id === id)
}

/** What may still be shown of a state that can no longer be confirmed. */
function outdated(state: Revised<Snapshot>): Revised<Snapshot> {
  const unknown = (machine: MachineView): MachineView => ({
    ...machine,
    state: 'unknown',
    fault: undefined,
    roundTripMs: undefined,
  })
  return {
    ...state,
    machines: state.machines.map(unknown),
    recalled: state.recalled.map(unknown),
    questions: [],
    forwards: [],
  }
}
