import type { SandboxExecutionPolicy } from '@deepseek-ai/dsh-sandbox'
import type { Policy } from '../../world/policy.ts'
import { placeOf } from '../anchor-path.ts'

/** A workspace on another machine, or on the hub, makes nothing writable on this one. */
export function fenceOn(machineId: string, policy: SandboxExecutionPolicy | undefined): Policy {
  const root = placeOf(policy?.workspaceRoot)
  if (policy && root?.machineId === machineId) return { mode: policy.mode, root: root.path }
  return { mode: policy?.mode === 'danger-full-access' ? policy.mode : 'read-only', root: '/' }
}
