import { hubOwner } from '../../fleet/hub-owner.ts'
import { forwardControl, type ForwardControl } from '../../world/across/forward-service.ts'
import type { Hub } from '../hub.ts'

export function forwardsOf(hub: Hub): ForwardControl {
  return forwardControl(hubOwner(hub), hub.machines)
}
