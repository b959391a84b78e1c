/** Which requests still have a machine behind them. A waiting script asks the hub without a break. */

/** Between two questions it pauses three seconds at most. */
const SILENCE_MS = 8000
/** A new owner has yet to open the join port. */
const FIRST_SILENCE_MS = 20_000

export class WaitingRoom {
  readonly #openedAt = Date.now()
  readonly #visits = new Map<string, { asking: number; heardAt: number }>()

  /** Counts the machine as present until its question ends. */
  enter(inviteId: string, questionEnded: AbortSignal): void {
    const visit = this.#visits.get(inviteId) ?? { asking: 0, heardAt: Date.now() }
    this.#visits.set(inviteId, visit)
    if (questionEnded.aborted) return
    visit.asking++
    questionEnded.addEventListener('abort', () => {
      visit.asking--
      visit.heardAt = Date.now()
    })
  }

  /** `unsure` lasts a few seconds at most. */
  presenceOf(inviteId: string): 'present' | 'unsure' | 'gone' {
    const visit = this.#visits.get(inviteId)
    if (visit?.asking) return 'present'
    const deadline = visit ? visit.heardAt + SILENCE_MS : this.#openedAt + FIRST_SILENCE_MS
    return Date.now() < deadline ? 'unsure' : 'gone'
  }
}
