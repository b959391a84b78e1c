import { createHash } from 'node:crypto'
import { posix } from 'node:path'
import type { Facts } from '../../link/facts.ts'
import { allows, isWithin, type Fence } from '../policy.ts'

/** The machine as a confined command has it. Paths that do not exist are passed over. */
export interface Layout {
  /** Folders to make first, if their parents exist. */
  made: string[]
  writable: string[]
  /** Patterns of sh. */
  devices: string[]
  /** The sockets of programs that would run a command outside the sandbox. */
  hidden: string[]
  /** Our own folder, of which commands may read the output and write in their `sockets`. */
  state: { root: string; output: string; sockets: string | undefined } | undefined
}

export interface LayoutInput {
  fence: Pick<Fence, 'mode' | 'folders' | 'ground'>
  root: string
  repository: string | undefined
  facts: Facts
  uid: number
  /** The account's own TMUX_TMPDIR and SCREENDIR, if it sets them. */
  variables: Readonly<Record<string, string | undefined>>
}

const ACCELERATORS = [
  // NVIDIA, with GPUDirect, WSL and Jetson
  '/dev/nvidia*',
  '/dev/gdrdrv',
  '/dev/dxg',
  '/dev/nvmap',
  '/dev/nvgpu',
  '/dev/nvhost-*',
  // AMD and Intel
  '/dev/kfd',
  '/dev/dri',
  '/dev/accel*',
  // Ascend
  '/dev/davinci*',
  '/dev/devmm_svm',
  '/dev/hisi_hdc',
  '/dev/infiniband',
]
const SYSTEM_MANAGER = ['/run/systemd/private', '/run/dbus/system_bus_socket', '/run/initctl']
/** Python's multiprocessing and PyTorch's loaders keep locks and memory there. */
const SHARED_MEMORY = '/dev/shm'

export function layoutOf({ fence, root, repository, facts, uid, variables }: LayoutInput): Layout {
  const { home, stateDir, outputDir } = facts
  const writes = fence.mode === 'workspace-write'
  const isDevice = (path: string): boolean =>
    isWithin(posix, '/dev', path) && !isWithin(posix, SHARED_MEMORY, path)
  const folders = fence.folders.filter((path) => !isDevice(path))
  const history = repository !== undefined && !allows(fence, repository) ? [repository] : []
  // A server that one workspace has started is confined to that one, so each has its own.
  const workspace = createHash('sha256').update(root).digest('hex').slice(0, 8)
  const sockets = writes && stateDir ? `${stateDir}/sandbox-${workspace}` : undefined
  return {
    made: [...folders.filter((path) => isWithin(posix, home, path)), ...(sockets ? [sockets] : [])],
    writable: writes ? [SHARED_MEMORY, ...folders, ...history] : [],
    devices: [...ACCELERATORS, ...fence.folders.filter(isDevice)],
    hidden: [
      `/tmp/tmux-${uid}`,
      ...(variables.TMUX_TMPDIR ? [`${variables.TMUX_TMPDIR}/tmux-${uid}`] : []),
      '/run/screen',
      '/tmp/screens',
      '/tmp/uscreens',
      variables.SCREENDIR || `${home}/.screen`,
      `/run/user/${uid}/bus`,
      `/run/user/${uid}/systemd`,
      ...(uid === 0 ? SYSTEM_MANAGER : []),
    ].map((path) => posix.resolve(home, path)),
    state: stateDir && outputDir ? { root: stateDir, output: outputDir, sockets } : undefined,
  }
}

/** Leads tmux, screen and systemd's tools away from the user's own servers. */
export function socketVariables({ state }: Layout): Record<string, string | undefined> {
  return {
    // Given a folder that does not exist, tmux would go back to /tmp.
    TMUX_TMPDIR: state?.sockets ?? '/',
    SCREENDIR: `${state?.sockets ?? ''}/screen`,
    XDG_RUNTIME_DIR: state?.sockets,
    TMUX: undefined,
    STY: undefined,
    DBUS_SESSION_BUS_ADDRESS: undefined,
  }
}
