import type { CopyOptions } from '../../transfer/copy.ts'
import { bufferSweeper } from './buffer-sweeper.ts'
import type { Session } from '../session.ts'

/** The options that cp and sync share. */
export const COPY_OPTIONS = {
  exclude: { type: 'string', multiple: true, short: 'x' },
  delete: { type: 'boolean' },
  'dry-run': { type: 'boolean', short: 'n' },
} as const

interface Values {
  exclude?: string[] | undefined
  delete?: boolean | undefined
  'dry-run'?: boolean | undefined
}

export function copyOptionsOf(values: Values, { status, signal }: Session): CopyOptions {
  status.show(0, () => 'comparing')
  const sweep = bufferSweeper()
  return {
    excludes: values.exclude,
    delete: values.delete,
    dryRun: values['dry-run'],
    onProgress(progress) {
      status.showTransfer(progress)
      sweep(progress.bytes)
    },
    signal,
  }
}
