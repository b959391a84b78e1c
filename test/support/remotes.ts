// The kinds of remote that the same-as-local table and the fault run cover.
import { FLAVOURS, type MachineOptions } from './machine-options.ts'
import { WITH_PODMAN, WITH_SUDO } from './places.ts'
import { POWERSHELL, POWERSHELL_LITTER } from './powershell.ts'

export interface Remote {
  options: MachineOptions
  /** Machine settings, where the alias alone will not do. */
  settings?: Record<string, unknown>
  /** Programs that the hub must have. */
  needs: string[]
  /** What the account's own software leaves behind. */
  litter?: RegExp
}

export const REMOTES: Record<string, Remote> = {
  gnu: { options: FLAVOURS.gnu, needs: ['rg'] },
  'one session': { options: FLAVOURS['one session'], needs: ['rg'] },
  'no ripgrep': { options: FLAVOURS['no ripgrep'], needs: [] },
  busybox: { options: FLAVOURS.busybox, needs: ['busybox'] },
  root: { options: { rootLogin: true }, needs: ['perl'] },
  'no namespaces': { options: { noNamespaces: true }, needs: ['perl'] },
  sudo: { options: WITH_SUDO, settings: { enter: 'sudo -u dev' }, needs: ['sudo'] },
  podman: {
    options: {
      ...WITH_PODMAN,
      sshConfig: 'User root\nRemoteCommand podman exec -it -u dev app bash',
    },
    needs: ['podman', 'runc'],
  },
  powershell: { options: POWERSHELL, needs: ['pwsh'], litter: POWERSHELL_LITTER },
}
