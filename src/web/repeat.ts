/**
 * Repeats `step`, pausing for the milliseconds that it gives, while the tab is in view. A browser
 * allows six connections to a host across all its tabs, so hidden tabs must not each hold one.
 * Returns the way to stop.
 */
export function repeatWhileVisible(step: (signal: AbortSignal) => Promise<number>): () => void {
  let running = new AbortController()
  const repeat = async (signal: AbortSignal): Promise<void> => {
    while (!signal.aborted) {
      const pauseMs = await step(signal)
      await new Promise((resolve) => setTimeout(resolve, pauseMs))
    }
  }
  const restart = (): void => {
    running.abort()
    running = new AbortController()
    if (!document.hidden) void repeat(running.signal)
  }
  restart()
  document.addEventListener('visibilitychange', restart)
  return () => {
    document.removeEventListener('visibilitychange', restart)
    running.abort()
  }
}
