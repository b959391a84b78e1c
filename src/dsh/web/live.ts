// The state that browsers follow. Nothing here waits for a machine.
import { faultOf } from '../../coded-error.ts'
import type { Machine } from '../../machines/machine.ts'
import type { World } from '../../world/world.ts'
import type { Hub } from '../hub.ts'
import { forwardsOf } from '../tools/forwards.ts'
import { Feed } from './feed.ts'
import type { ForwardView, MachineView, Snapshot } from './protocol.ts'
import { BrowserQuestions } from './questions.ts'
import type { Rows } from './rows.ts'

export class LiveState {
  readonly feed = new Feed(() => this.#snapshot())
  readonly changed = this.feed.changed
  readonly questions = new BrowserQuestions(this.changed)
  readonly #sandboxes = new WeakMap<World, string>()
  readonly #hub: Hub
  readonly #rows: Rows
  #forwards: ForwardView[] = []
  #listingForwards = false

  constructor(hub: Hub, rows: Rows) {
    this.#hub = hub
    this.#rows = rows
  }

  readonly linkChanged = (world: World): void => {
    this.changed()
    if (world.link.state !== 'connected') return
    Promise.all([world.account(), world.link.ping()]).then(
      ([{ sandbox = 'none' }]) => {
        this.#sandboxes.set(world, sandbox)
        this.changed()
      },
      // The link's own state says why, and the next connection asks again.
      () => this.#sandboxes.delete(world),
    )
  }

  async listForwards(): Promise<void> {
    this.#listingForwards = true
    // An owner process that has gone has taken its forwards with it.
    const listed = await forwardsOf(this.#hub)
      .list()
      .catch(() => [])
    this.#listingForwards = false
    const forwards = listed.map(
      ({ localPort, machine, remotePort, state, error }): ForwardView => ({
        localPort,
        target: `${machine}:${remotePort}`,
        state,
        fault: error ? faultOf(error) : undefined,
      }),
    )
    if (JSON.stringify(forwards) === JSON.stringify(this.#forwards)) return
    this.#forwards = forwards
    this.changed()
  }

  #snapshot(): Snapshot {
    if (!this.#listingForwards) void this.listForwards()
    const { machines } = this.#hub
    const rows = this.#rows.byMachine()
    const defaultId = machines.default?.id
    const view = (machine: Machine): MachineView => ({
      ...this.#status(machine),
      isDefault: machine.id === defaultId,
      workspaceCount: rows.get(machine.id)?.length ?? 0,
    })
    return {
      machines: machines.list().map(view),
      recalled: machines.recalled.map(view),
      questions: this.questions.list(),
      forwards: this.#forwards,
    }
  }

  #status({ id, name, login, source }: Machine): Omit<MachineView, 'isDefault' | 'workspaceCount'> {
    const world = this.#hub.worlds.peek(id)
    const { state = 'idle', error, facts, roundTripMs } = world?.link ?? {}
    const isDown = state === 'failed' || state === 'reconnecting'
    return {
      id,
      name,
      login,
      source,
      state,
      fault: isDown && error ? faultOf(error) : undefined,
      system: facts && `${facts.os} · ${facts.arch}`,
      roundTripMs:
        state === 'connected' && roundTripMs !== undefined ? Math.ceil(roundTripMs) : undefined,
      sandbox: world && this.#sandboxes.get(world),
    }
  }
}
