import type { Prepared } from './spec.ts'

/** In the shape of Node's own spawn errors, which dsh reads. */
export function startFailure(news: string, { argv, cwd }: Prepared, machineName: string): Error {
  const [program] = argv
  const known: Record<string, [code: string, why: string]> = {
    'no-cwd': ['ENOENT', `the folder ${cwd} is missing or cannot be entered`],
    'no-program': ['ENOENT', 'there is no such program'],
    'batch-arguments': ['EINVAL', 'a batch file cannot safely be given & | < > ^ % ! or quotes'],
    'not-executable': ['EACCES', 'it is not an executable file'],
  }
  const [code, why] = known[news] ?? ['EIO', 'it could not be started (is the command too long?)']
  const error = new Error(`spawn ${program} ${code}: on ${machineName}, ${why}`)
  return Object.assign(error, { code, path: program, syscall: `spawn ${program}` })
}
