export interface MachineOptions {
  /** Its hostname and ssh alias: devbox unless given. */
  name?: string
  /** Puts a proxy with this delay before sshd. With 0 it can still stall and cut. */
  roundTripMs?: number
  /** The proxy's bandwidth in each direction. */
  bitsPerSecond?: number
  /** The user is root, at home in /root. The workspace still belongs to dev. */
  rootLogin?: boolean
  /** As in a container, a login can make no namespace, and root has only Docker's capabilities. */
  noNamespaces?: boolean
  /** Lines for sshd_config and for the alias's Host block. They win over the defaults. */
  sshdConfig?: string
  sshConfig?: string
  /** The login shell's path. */
  shell?: string
  home?: string
  /** Accept this password, and no key. */
  password?: string
  /** BusyBox's applets are the only programs, with those named in `keep`. */
  busybox?: boolean
  keep?: string[]
  /** Programs to remove. */
  hide?: string[]
  /** Programs to add or replace: name, and the script's text. */
  programs?: Record<string, string>
  /** The user's files, by a path that is absolute, under `~`, or relative to the workspace. */
  files?: Record<string, string | Buffer>
  /** An empty tmpfs at each path, with these mount options: `size=1m`, `noexec`. */
  mounts?: Record<string, string>
  /** Hub files or folders to show there, read-only: path there, and path on the hub. */
  share?: Record<string, string>
  /** A shell script that root runs there before sshd starts. */
  setup?: string
  /** Folders that are made read-only last of all. */
  readOnly?: string[]
}

/** The kinds of machine on which everything must work alike. */
export const FLAVOURS = {
  gnu: {},
  'one session': { sshdConfig: 'MaxSessions 1' },
  'no ripgrep': { hide: ['rg'] },
  // dsh's bash tool needs bash, and its default permission mode a sandbox.
  busybox: { busybox: true, keep: ['bash', 'bwrap'] },
} satisfies Record<string, MachineOptions>
