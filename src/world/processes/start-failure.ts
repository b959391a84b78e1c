import { LinkError } from '../../link/errors.ts'
import type { Prepared } from './spec.ts'

/** With `outdated`, the command's prelude failed and nothing ran. */
export type Attempt = 'over' | 'outdated'

export function neverArrived(machine: string): LinkError {
  const message = `The link to ${machine} dropped before the command arrived, so it did not run.`
  return new LinkError(message, { code: 'command-not-sent', values: { machine } })
}

/** In the shape of Node's own spawn errors, which dsh reads. */
export function refusal(word: string, { argv, cwd }: Prepared, machineName: string): Error {
  const [program] = argv
  const known: Record<string, [code: string, why: string]> = {
    'no-cwd': ['ENOENT', `the folder ${cwd} is missing or cannot be entered`],
    'no-program': ['ENOENT', 'there is no such program'],
    'batch-arguments': ['EINVAL', 'a batch file cannot safely be given & | < > ^ % ! or quotes'],
    'not-executable': ['EACCES', 'it is not an executable file'],
  }
  const [code, why] = known[word] ?? ['EIO', 'it could not be started (is the command too long?)']
  const error = new Error(`spawn ${program} ${code}: on ${machineName}, ${why}`)
  return Object.assign(error, { code, path: program, syscall: `spawn ${program}` })
}
