import { posix } from 'node:path'
import { hostFileName, type Facts } from '../../link/facts.ts'
import { processTreeScript } from '../../link/posix/dialect.ts'
import { packagedScript } from '../../packaged.ts'

/** What each operation needs beside records.sh. Only that is sent, as a log is asked for often. */
const OWN_FILES = {
  start: ['start'],
  log: ['log'],
  file: ['log'],
  stop: ['stop'],
  list: [],
  remove: [],
}

export type JobOperation = keyof typeof OWN_FILES

/** The script travels in a variable, so that `ps` shows a job's keeper in one short line. */
export function callOf(
  facts: Facts,
  operation: JobOperation,
  args: string[],
): { argv: string[]; env: Record<string, string> } {
  const files = [...OWN_FILES[operation], 'records'].map((name) =>
    packagedScript(`src/jobs/posix/${name}.sh`),
  )
  const script = [processTreeScript(), ...files].join('\n')
  const entry = ['/bin/sh', '-c', 'eval "$FARHAND_JOBS_SCRIPT"', 'farhand-job']
  return {
    argv: [...entry, jobsFolder(facts), operation, ...args],
    env: { FARHAND_JOBS_SCRIPT: script },
  }
}

/** A home folder outlasts a reboot. A Mac's name follows its network. */
export function jobsFolder(facts: Facts): string {
  const host = facts.os === 'Darwin' ? 'mac' : hostFileName(facts)
  return posix.join(facts.home, '.local/state/farhand/jobs', host)
}
