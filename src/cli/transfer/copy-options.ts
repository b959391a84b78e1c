import type { CopyOptions } from '../../transfer/copy.ts'
import { note, noteOutage } from '../output.ts'
import type { Session } from '../session.ts'

/** The options that cp and sync share. */
export const COPY_OPTIONS = {
  exclude: { type: 'string', multiple: true, short: 'x' },
  delete: { type: 'boolean' },
  force: { type: 'boolean' },
  'dry-run': { type: 'boolean', short: 'n' },
} as const

interface CopyValues {
  exclude?: string[] | undefined
  delete?: boolean | undefined
  force?: boolean | undefined
  'dry-run'?: boolean | undefined
}

export function copyOptionsOf(values: CopyValues, { status, signal }: Session): CopyOptions {
  status.show(0, () => 'comparing')
  return {
    excludes: values.exclude,
    delete: values.delete,
    force: values.force,
    dryRun: values['dry-run'],
    onProgress: (progress) => status.showTransfer(progress),
    onOutage(machine) {
      status.restart()
      noteOutage(machine)
    },
    onPartLeft(place) {
      status.clear()
      note(`Whatever has arrived is kept in ${place}. The same command goes on from there.`)
    },
    signal,
  }
}
