import { formatBytes } from '../../transfer/report.ts'
import type { CopyProgress } from '../../transfer/send/meter.ts'

const REDRAW_MS = 100
const BAR_CELLS = 20

/** A progress bar on stderr that rewrites itself, shown on a terminal only. */
export class StatusLine {
  readonly #enabled = process.stderr.isTTY && process.env['TERM'] !== 'dumb'
  #drawnAt: number | undefined
  #questions = 0
  #startedAt: number | undefined

  /** With `throttled`, a call right after another is dropped. */
  show(fraction: number, describe: () => string, throttled: boolean = false): void {
    const now = performance.now()
    if (!this.#enabled || this.#questions > 0) return
    if (throttled && this.#drawnAt !== undefined && now - this.#drawnAt < REDRAW_MS) return
    this.#drawnAt = now
    const filled = Math.floor(Math.min(fraction, 1) * BAR_CELLS)
    const line = `[${'#'.repeat(filled).padEnd(BAR_CELLS, '.')}] ${describe()}`
    process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`)
  }

  showTransfer({ bytes, totalBytes, files, totalFiles }: CopyProgress): void {
    const startedAt = (this.#startedAt ??= performance.now())
    const describe = (): string => {
      const seconds = (performance.now() - startedAt) / 1000
      const rate = seconds > 0.5 ? `, ${formatBytes(bytes / seconds)}/s` : ''
      return `${files}/${totalFiles} files, ${formatBytes(bytes)} of ${formatBytes(totalBytes)}${rate}`
    }
    this.show((bytes + files) / (totalBytes + totalFiles), describe, true)
  }

  clear(): void {
    if (this.#drawnAt !== undefined) process.stderr.write('\r\x1b[K')
    this.#drawnAt = undefined
  }

  /** The rate is measured afresh. */
  restart(): void {
    this.clear()
    this.#startedAt = undefined
  }

  /** Keeps the line free while a person is asked for a password. */
  async hiddenDuring<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    this.clear()
    this.#questions++
    try {
      return await ask()
    } finally {
      this.#questions--
    }
  }
}
