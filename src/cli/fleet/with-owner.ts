/** How a command reaches the owner process, or becomes it. */
import { hubOwner } from '../../dsh/hub-owner.ts'
import type { Owner } from '../../owner/owner.ts'
import { Machines } from '../../machines/registry.ts'
import { terminalAsker } from '../../ssh/askpass.ts'
import { Worlds } from '../../world/worlds.ts'

type Work<Result> = (owner: Owner, hub: { machines: Machines; worlds: Worlds }) => Promise<Result>

const SIGNAL_STATUS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 }

/** If this process becomes the owner, it stays in the foreground until that work is done too. */
export function withOwner<Result>(work: Work<Result>): Promise<Result> {
  return open(async (owner, hub) => {
    const result = await work(owner, hub)
    await owner.idle()
    return result
  })
}

/** Leaves at once. What is unfinished is in the records, for the next owner. */
export function visitOwner<Result>(work: Work<Result>): Promise<Result> {
  return open((owner, hub) => {
    owner.onlyVisit()
    return work(owner, hub)
  })
}

async function open<Result>(work: Work<Result>): Promise<Result> {
  const hub = { machines: new Machines(), worlds: new Worlds(terminalAsker()) }
  const owner = hubOwner(hub)
  const close = (): Promise<void> => owner.close().then(() => hub.worlds.closeAll())
  let leaving = false
  for (const [signal, status] of Object.entries(SIGNAL_STATUS)) {
    process.once(signal, () => {
      leaving = true
      void close().finally(() => process.exit(status))
    })
  }
  try {
    return await work(owner, hub)
  } finally {
    // After a signal, the errors of calls cut short are not news.
    await (leaving ? new Promise(() => {}) : close())
  }
}
