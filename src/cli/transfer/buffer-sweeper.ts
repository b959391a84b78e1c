import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

const SWEEP_EVERY_BYTES = 4 * 1024 * 1024

/**
 * V8 lets some 64 MB of spent buffers pile up before it collects them, which would double this
 * command's memory. Call the result with the number of bytes copied so far.
 */
export function bufferSweeper(): (bytes: number) => void {
  let collect: ((options: { type: 'minor' }) => void) | undefined
  let sweptAt = 0
  return (bytes) => {
    if (Math.abs(bytes - sweptAt) < SWEEP_EVERY_BYTES) return
    sweptAt = bytes
    if (collect === undefined) setFlagsFromString('--expose-gc')
    collect ??= runInNewContext('gc') as NonNullable<typeof collect>
    collect({ type: 'minor' })
  }
}
