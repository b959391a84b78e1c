import type { SandboxExecutionPolicy } from '@deepseek-ai/dsh-sandbox'
import type { Policy } from '../../world/policy.ts'
import { placeOf } from '../anchor-path.ts'

/** A later dsh adds the folders of `--add-dir`, as anchors or as the machine names them. */
type DshPolicy = SandboxExecutionPolicy & { additionalWritableRoots?: readonly string[] }

/** A workspace on another machine, or on the hub, makes nothing writable on this one. */
export function fenceOn(machineId: string, policy: DshPolicy | undefined): Policy {
  const root = placeOf(policy?.workspaceRoot)
  if (!policy || root?.machineId !== machineId) {
    return { mode: policy?.mode === 'danger-full-access' ? policy.mode : 'read-only', root: '/' }
  }
  const extraRoots = policy.additionalWritableRoots
    ?.map((path) => placeOf(path) ?? { machineId, path })
    .flatMap((place) => (place.machineId === machineId ? [place.path] : []))
  return { mode: policy.mode, root: root.path, ...(extraRoots && { extraRoots }) }
}
