/** Fleet's live parts in the owner process. */
import type { Worlds } from '../world/worlds.ts'
import type { Keepers } from './keepers.ts'
import type { Ledger } from './ledger.ts'
import type { StatusBoard } from './status.ts'
import type { WaitingRoom } from './waiting-room.ts'

export interface Fleet {
  ledger: Ledger
  keepers: Keepers
  status: StatusBoard
  waitingRoom: WaitingRoom
  worlds: Pick<Worlds, 'close'>
}
