// The state that browsers follow. Nothing here waits for a machine.
import { hash } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import type { Machine } from '../../machines/machine.ts'
import type { World } from '../../world/world.ts'
import type { Hub } from '../hub.ts'
import { forwardsOf } from '../tools/forwards.ts'
import type { ForwardView, MachineView, Snapshot } from './protocol.ts'
import { BrowserQuestions } from './questions.ts'
import type { Rows } from './rows.ts'
import { problemOf } from './rpc.ts'

/** Round trips and other processes' forwards change with no event. */
const RECHECK_MS = 1000
const LONGEST_WAIT_MS = 25_000

export class LiveState {
  readonly changed = (): void => void this.#events.emit('change')
  readonly questions = new BrowserQuestions(this.changed)
  readonly #events = new EventEmitter().setMaxListeners(0)
  readonly #sandboxes = new WeakMap<World, string>()
  readonly #hub: Hub
  readonly #rows: Rows
  #forwards: ForwardView[] = []
  #listingForwards = false

  constructor(hub: Hub, rows: Rows) {
    this.#hub = hub
    this.#rows = rows
  }

  async watch(seen: string, signal: AbortSignal): Promise<Snapshot> {
    const deadline = Date.now() + LONGEST_WAIT_MS
    for (;;) {
      if (!this.#listingForwards) void this.listForwards()
      const snapshot = this.#snapshot()
      if (snapshot.revision !== seen || Date.now() > deadline) return snapshot
      const recheck = setTimeout(this.changed, RECHECK_MS).unref()
      await once(this.#events, 'change', { signal }).finally(() => clearTimeout(recheck))
    }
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
        problem: error ? { message: error } : undefined,
      }),
    )
    if (JSON.stringify(forwards) === JSON.stringify(this.#forwards)) return
    this.#forwards = forwards
    this.changed()
  }

  #snapshot(): Snapshot {
    const { machines } = this.#hub
    const rows = this.#rows.byMachine()
    const defaultId = machines.default?.id
    const view = (machine: Machine): MachineView => ({
      ...this.#status(machine),
      isDefault: machine.id === defaultId,
      workspaceCount: rows.get(machine.id)?.length ?? 0,
    })
    const state = {
      machines: machines.list().map(view),
      recalled: machines.recalled.map(view),
      questions: this.questions.list(),
      forwards: this.#forwards,
    }
    return { ...state, revision: hash('sha1', JSON.stringify(state)) }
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
      problem: isDown && error ? problemOf(error) : undefined,
      system: facts && `${facts.os} · ${facts.arch}`,
      roundTripMs:
        state === 'connected' && roundTripMs !== undefined ? Math.ceil(roundTripMs) : undefined,
      sandbox: world && this.#sandboxes.get(world),
    }
  }
}
