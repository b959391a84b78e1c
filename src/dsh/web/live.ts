// The state that browsers follow. Nothing here waits for a machine.
import { type Fault, faultOf } from '../../coded-error.ts'
import type { ForwardStatus } from '../../forwards/route.ts'
import type { Machine } from '../../machines/machine.ts'
import { joinWords } from '../../ssh/words.ts'
import type { Account } from '../../world/account/account.ts'
import { shouldAskAboutSandbox } from '../../world/sandbox/consent.ts'
import type { World } from '../../world/world.ts'
import { hubForwards } from '../hub-owner.ts'
import type { Hub } from '../hub.ts'
import { addressOf } from './draft.ts'
import { Feed } from './feed.ts'
import type { MachineView, Question, Snapshot } from './protocol.ts'
import { BrowserQuestions } from './questions.ts'
import type { Rows } from './rows.ts'

export class LiveState {
  readonly feed = new Feed(() => this.#snapshot())
  readonly changed = this.feed.changed
  readonly questions = new BrowserQuestions(this.changed)
  readonly #accounts = new WeakMap<World, Account>()
  readonly #hub: Hub
  readonly #rows: Rows
  #forwards: ForwardStatus[] = []
  #listingForwards = false

  constructor(hub: Hub, rows: Rows) {
    this.#hub = hub
    this.#rows = rows
  }

  /** After a change of a world's link or of its settings. */
  readonly worldChanged = (world: World): void => {
    this.changed()
    const { link } = world
    if (link.state !== 'connected') return
    Promise.all([world.account(), link.roundTripMs ?? link.ping()]).then(
      ([account]) => {
        this.#accounts.set(world, account)
        this.changed()
      },
      // The link's own state says why, and the next connection asks again.
      () => this.#accounts.delete(world),
    )
  }

  async listForwards(): Promise<void> {
    this.#listingForwards = true
    // An owner process that has gone has taken its forwards with it.
    const forwards = await hubForwards(this.#hub)
      .list()
      .catch(() => [])
    this.#listingForwards = false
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
    const withCurrentName = <Item extends Pick<Question, 'machine' | 'machineId'>>(
      item: Item,
    ): Item => ({
      ...item,
      machine: machines.byId(item.machineId ?? '')?.name ?? item.machine,
    })
    return {
      machines: machines.list().map(view),
      recalled: machines.recalled.map(view),
      questions: this.questions.list().map(withCurrentName),
      forwards: this.#forwards.map(withCurrentName),
    }
  }

  #status(machine: Machine): Omit<MachineView, 'isDefault' | 'workspaceCount'> {
    const { id, name, source, tags, enter } = machine
    const world = this.#hub.worlds.peek(id)
    const { state = 'idle', error, facts, roundTripMs } = world?.link ?? {}
    const isDown = state === 'failed' || state === 'reconnecting'
    return {
      id,
      name,
      address: addressOf(machine),
      enter: joinWords(enter),
      tags,
      runningCommands: world?.runningCommands ?? 0,
      source,
      state,
      fault: isDown && error ? named(faultOf(error), name) : undefined,
      system: facts && `${facts.os} · ${facts.arch}`,
      roundTripMs:
        state === 'connected' && roundTripMs !== undefined ? Math.ceil(roundTripMs) : undefined,
      keepsCommands: facts?.stateDir !== undefined,
      ...sandboxView(machine, world && this.#accounts.get(world)),
    }
  }
}

/** The machine may have been renamed since the fault. */
function named(fault: Fault, machine: string): Fault {
  return { ...fault, values: { ...fault.values, machine } }
}

function sandboxView(
  machine: Machine,
  account: Account | undefined,
): Pick<MachineView, 'sandbox' | 'isUnconfined' | 'sandboxFaults' | 'asksAboutSandbox'> {
  const { source, confinement, writable } = machine
  const keepsAnswer = source === 'saved' || source === 'fleet'
  return {
    sandbox: account && (account.sandbox ?? 'none'),
    isUnconfined: confinement === 'account' || writable.includes('/'),
    sandboxFaults: account?.sandboxFaults ?? [],
    asksAboutSandbox: keepsAnswer && !!account && shouldAskAboutSandbox(machine, account),
  }
}
