import { posix } from 'node:path'
import { isWithin } from '../policy.ts'
import type { Layout } from './layout.ts'
import { scriptArgs, type Survey } from './survey.ts'

export type RunnerName = 'bwrap' | 'unshare' | 'landlock' | 'seatbelt'

export interface Runner {
  name: RunnerName
  os: string
  program: string
  enforcement: 'full' | 'partial'
  /** What a command prints when the sandbox refuses it a write. npm gives only the code. */
  denials: string[]
  /** What the runner prints when it fails before the command starts. */
  failure: string
  /** The words between the runner's program and `--`, which enter.sh completes. */
  args(layout: Layout, survey: Survey): string[]
}

/** Node's recursive mkdir says ENOENT on a read-only disk, as when npm first makes its cache. */
const READ_ONLY_DENIALS = ['read-only file system', 'npm error syscall mkdir']

/** Root's power over files and its own processes, and none over the system. By their numbers. */
const KEPT_CAPABILITIES = {
  CAP_CHOWN: 0,
  CAP_DAC_OVERRIDE: 1,
  CAP_FOWNER: 3,
  CAP_FSETID: 4,
  CAP_KILL: 5,
  CAP_SETGID: 6,
  CAP_SETUID: 7,
  CAP_NET_BIND_SERVICE: 10,
  CAP_NET_RAW: 13,
  CAP_IPC_LOCK: 14,
  CAP_SYS_NICE: 23,
}
/** prctl, capget, capset, unshare and mount. Landlock's three are the same everywhere. */
const GENERIC_CALLS = [167, 90, 91, 97, 40]
export const SYSTEM_CALLS: Partial<Record<string, number[]>> = {
  x86_64: [157, 125, 126, 272, 165],
  ppc64le: [171, 183, 184, 282, 21],
  aarch64: GENERIC_CALLS,
  riscv64: GENERIC_CALLS,
  loongarch64: GENERIC_CALLS,
}
const KERNEL_SETTINGS = words('sys sysrq-trigger irq bus fs acpi scsi').map(
  (name) => `/proc/${name}`,
)
const PLAIN_DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty'].map(
  (name) => `devices:/dev/${name}`,
)

const bwrap: Runner = {
  name: 'bwrap',
  os: 'Linux',
  program: 'bwrap',
  enforcement: 'full',
  denials: READ_ONLY_DENIALS,
  failure: 'bwrap: ',
  args: (layout, survey) => [
    layout.writable.includes('/') ? '--bind' : '--ro-bind',
    ...words('/ / --dev /dev --proc /proc'),
    ...mounts(layout, survey),
    // Root could otherwise reach the real mounts through /proc, by bubblewrap's own process.
    ...(survey.uid === 0 ? words('--unshare-pid --cap-drop ALL') : []),
    ...(survey.uid === 0 ? Object.keys(KEPT_CAPABILITIES) : []).flatMap((name) => [
      '--cap-add',
      name,
    ]),
  ],
}

const unshare: Runner = {
  name: 'unshare',
  os: 'Linux',
  program: 'perl',
  enforcement: 'full',
  denials: READ_ONLY_DENIALS,
  failure: 'farhand-sandbox: ',
  args: (layout, survey) => [
    ...perl('unshare.pl', survey),
    ...(layout.writable.includes('/') ? ['--keep', '/'] : []),
    ...words('--tmpfs /dev --tmpfs /dev/shm --devpts /dev/pts --symlink pts/ptmx /dev/ptmx'),
    ...words('--symlink /proc/self/fd /dev/fd --symlink fd/0 /dev/stdin'),
    ...words('--symlink fd/1 /dev/stdout --symlink fd/2 /dev/stderr'),
    ...PLAIN_DEVICES,
    ...mounts(layout, survey),
  ],
}

const landlock: Runner = {
  name: 'landlock',
  os: 'Linux',
  program: 'perl',
  // It does not cover sockets, nor changes of mode, owner and time.
  enforcement: 'partial',
  denials: ['permission denied', 'code eacces'],
  failure: 'farhand-sandbox: ',
  args: ({ writable, devices, state }, survey) => [
    ...perl('landlock.pl', survey),
    ...landlockRights(survey.landlockVersion).map(String),
    String(Object.values(KEPT_CAPABILITIES).reduce((bits, bit) => bits | (1 << bit), 0)),
    ...PLAIN_DEVICES,
    ...[...devices, '/dev/ptmx', '/dev/pts'].map((pattern) => `devices:${pattern}`),
    // CUDA names its threads there, and does not start if it cannot.
    ...(survey.isKernelWritable ? [] : ['devices:/proc']),
    ...[...writable, ...(state?.sockets ? [state.sockets] : [])].map((path) => `write:${path}`),
  ],
}

const seatbelt: Runner = {
  name: 'seatbelt',
  os: 'Darwin',
  program: 'sandbox-exec',
  enforcement: 'full',
  denials: ['operation not permitted', 'code eperm'],
  failure: 'sandbox-exec: ',
  args: ({ writable, state }) => [
    '-p',
    [
      '(version 1) (allow default) (deny file-write*)',
      '(allow file-write* (literal "/dev/null") (literal "/dev/tty") (regex #"^/dev/fd/"))',
      ...writable.map((folder) => `(allow file-write* ${subpath(folder)})`),
      // The last rule that matches wins.
      ...(state ? [`(deny file-write* file-read-data ${subpath(state.root)})`] : []),
      ...(state ? [`(allow file-read-data ${subpath(state.output)})`] : []),
      ...(state?.sockets ? [`(allow file-write* file-read-data ${subpath(state.sockets)})`] : []),
    ].join(' '),
  ],
}

/** Reads and the network are not limited, as in dsh. */
export const RUNNERS: readonly Runner[] = [bwrap, unshare, landlock, seatbelt]

/** In order of choice. Under bubblewrap, root's commands would not see each other's processes. */
export function runnersFor(os: string, { uid }: Survey): Runner[] {
  const runners = uid === 0 ? [unshare, bwrap, landlock, seatbelt] : RUNNERS
  return runners.filter((runner) => runner.os === os)
}

/** Landlock only grants, so it cannot leave our own folder out of a writable one. */
export function folderExposingState(runner: Runner, layout: Layout): string | undefined {
  const { writable, state } = layout
  if (runner !== landlock || state === undefined) return undefined
  return writable.find((folder) => isWithin(posix, folder, state.root))
}

/** What goes before a command to confine it. */
export function confiningPrefix(runner: Runner, layout: Layout, survey: Survey): string[] {
  return [
    '/bin/sh',
    ...scriptArgs(survey, 'enter.sh'),
    ...layout.made.map((folder) => `make:${folder}`),
    survey.programs[runner.program] as string,
    ...runner.args(layout, survey),
    '--',
  ]
}

/** Later mounts cover earlier ones, and all of these follow that of /dev. */
function mounts({ writable, devices, hidden, state }: Layout, survey: Survey): string[] {
  return [
    ...(survey.uid === 0 ? KERNEL_SETTINGS : []).map((path) => `show:${path}/.${path}`),
    ...writable.filter((path) => path !== '/').map((path) => `write:${path}`),
    ...devices.map((pattern) => `devices:${pattern}`),
    ...hidden.map((path) => `hide:${path}`),
    ...survey.sshConfigCopies.map((copy) => `show:${copy}`),
    ...(state ? ['--tmpfs', state.root, `show:${state.output}/.${state.output}`] : []),
    ...(state?.sockets ? [`write:${state.sockets}`] : []),
    ...(state ? ['--remount-ro', state.root] : []),
  ]
}

/** The rights to limit, and those to grant on a folder and on a file. See landlock(7). */
function landlockRights(version: number): number[] {
  const [writeFile, makeDevices, changeFolders] = [0x2, 0x840, 0x17b0]
  const moveBetweenFolders = version >= 2 ? 0x2000 : 0
  const truncate = version >= 3 ? 0x4000 : 0
  const controlDevice = version >= 5 ? 0x8000 : 0
  const onFolder = writeFile | truncate | changeFolders | moveBetweenFolders
  return [onFolder | makeDevices | controlDevice, onFolder, writeFile | truncate | controlDevice]
}

function perl(name: 'unshare.pl' | 'landlock.pl', survey: Survey): string[] {
  return [...scriptArgs(survey, name), ...(SYSTEM_CALLS[survey.arch] ?? []).map(String)]
}

function words(text: string): string[] {
  return text.split(' ')
}

function subpath(folder: string): string {
  return `(subpath "${folder.replaceAll(/[\\"]/g, '\\$&')}")`
}
