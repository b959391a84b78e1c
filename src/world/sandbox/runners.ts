import { packagedText } from '../../packaged.ts'

export type RunnerName = 'bwrap' | 'seatbelt' | 'landlock' | 'unshare'

export interface Confinement {
  /** Real paths. */
  writable: readonly string[]
  /** The control folder's root, and the one folder in it that stays readable. */
  state: { root: string; output: string } | undefined
}

export interface Runner {
  name: RunnerName
  program: string
  enforcement: 'full' | 'partial'
  /** What a command prints when the sandbox refuses it a write. */
  denial: string
  /** What the runner prints when it fails before the command starts. */
  failure: string
  /** The arguments between the runner's program and the command. */
  args(confinement: Confinement): string[]
}

const LANDLOCK_WRITES =
  'write-file,remove-dir,remove-file,make-char,make-dir,make-reg,make-sock,make-fifo,make-block,make-sym,refer,truncate'
const DEVICES = ['/dev/null', '/dev/zero', '/dev/full', '/dev/tty', '/dev/ptmx']

/** In order of choice. Reads and the network are not limited, as in dsh. */
export const RUNNERS: readonly Runner[] = [
  {
    name: 'bwrap',
    program: 'bwrap',
    enforcement: 'full',
    denial: 'read-only file system',
    failure: 'bwrap: ',
    args: ({ writable, state }) => [
      writable.includes('/') ? '--bind' : '--ro-bind',
      ...'/ / --dev /dev --proc /proc --die-with-parent'.split(' '),
      // After /dev, which would cover a folder in /dev/shm.
      ...writable.flatMap((folder) => (folder === '/' ? [] : ['--bind', folder, folder])),
      ...(state ? ['--tmpfs', state.root] : []),
      ...(state ? ['--ro-bind-try', state.output, state.output, '--remount-ro', state.root] : []),
      '--',
    ],
  },
  {
    name: 'seatbelt',
    program: 'sandbox-exec',
    enforcement: 'full',
    denial: 'operation not permitted',
    failure: 'sandbox-exec: ',
    args: ({ writable, state }) => [
      '-p',
      [
        '(version 1) (allow default) (deny file-write*)',
        '(allow file-write* (literal "/dev/null") (literal "/dev/tty") (regex #"^/dev/fd/"))',
        ...writable.map((folder) => `(allow file-write* (subpath ${schemeString(folder)}))`),
        // The last rule that matches wins.
        ...(state
          ? [`(deny file-write* file-read-data (subpath ${schemeString(state.root)}))`]
          : []),
        ...(state ? [`(allow file-read-data (subpath ${schemeString(state.output)}))`] : []),
      ].join(' '),
    ],
  },
  {
    name: 'landlock',
    program: 'setpriv',
    // Landlock does not cover changes of mode, owner and time.
    enforcement: 'partial',
    denial: 'permission denied',
    failure: 'setpriv: ',
    args: ({ writable }) => [
      '--no-new-privs',
      `--landlock-access=fs:${LANDLOCK_WRITES}`,
      ...DEVICES.map((device) => `--landlock-rule=path-beneath:write-file,truncate:${device}`),
      '--landlock-rule=path-beneath:write-file:/dev/pts',
      ...writable.map((folder) => `--landlock-rule=path-beneath:${LANDLOCK_WRITES}:${folder}`),
      '--',
    ],
  },
  {
    name: 'unshare',
    program: 'unshare',
    // Devices and /proc stay as the account has them.
    enforcement: 'partial',
    denial: 'read-only file system',
    failure: 'unshare: ',
    args: ({ writable, state }) => [
      ...'--user --map-root-user --mount /bin/sh -c'.split(' '),
      packagedText('src/world/sandbox/unshare.sh'),
      'unshare',
      state?.root ?? '',
      state?.output ?? '',
      ...writable,
      '--',
    ],
  },
]

function schemeString(text: string): string {
  return `"${text.replaceAll(/[\\"]/g, '\\$&')}"`
}
