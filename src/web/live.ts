import type { Problem, Snapshot } from '../dsh/web/protocol.ts'
import { call, problemOf } from './api.ts'
import { createStore } from './store.ts'

const PAUSE_MS = 50
const RETRY_MS = 1000

/** The hub's machines, questions and forwards. An empty revision means nothing has arrived yet. */
export const live = createStore<Snapshot & { problem?: Problem }>({
  revision: '',
  machines: [],
  recalled: [],
  questions: [],
  forwards: [],
})

/**
 * Keeps `live` current while the tab is in view. A browser allows six connections to a host across
 * all its tabs, so hidden tabs must not each hold one.
 */
export function followHub(): () => void {
  let watching = new AbortController()
  const restart = (): void => {
    watching.abort()
    watching = new AbortController()
    if (!document.hidden) void watch(watching.signal)
  }
  restart()
  document.addEventListener('visibilitychange', restart)
  return () => {
    document.removeEventListener('visibilitychange', restart)
    watching.abort()
  }
}

async function watch(signal: AbortSignal): Promise<void> {
  let seen = ''
  while (!signal.aborted) {
    try {
      live.set(await call('watch', { seen }, signal))
      seen = live.get().revision
    } catch (error) {
      if (signal.aborted) return
      live.set({ ...live.get(), questions: [], problem: problemOf(error) })
      seen = ''
    }
    await new Promise((resolve) => setTimeout(resolve, seen ? PAUSE_MS : RETRY_MS))
  }
}
