import { hubOwner } from '../hub-owner.ts'
import { forwardControl, type ForwardControl } from '../../forwards/service.ts'
import type { Hub } from '../hub.ts'

export function forwardsOf(hub: Hub): ForwardControl {
  return forwardControl(hubOwner(hub), hub.machines)
}
