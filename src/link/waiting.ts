/** Stops waiting for `work` when the signal aborts. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (signal === undefined) return work
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort, { once: true })
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

/** Whether `work` settled, either way, within the time. */
export async function settlesWithin(work: Promise<unknown>, timeoutMs: number): Promise<boolean> {
  const settled = Promise.withResolvers<boolean>()
  const timer = setTimeout(settled.resolve, timeoutMs, false)
  const done = (): void => settled.resolve(true)
  work.then(done, done)
  return settled.promise.finally(() => clearTimeout(timer))
}

/** Waits for the time, or for less if `wake` settles. Without `ref`, the process may exit meanwhile. */
export async function pause(
  ms: number,
  wake: Promise<unknown>,
  { ref }: { ref: boolean },
): Promise<void> {
  const elapsed = Promise.withResolvers<void>()
  const timer = setTimeout(elapsed.resolve, ms)
  if (!ref) timer.unref()
  await Promise.race([elapsed.promise, wake]).finally(() => clearTimeout(timer))
}
