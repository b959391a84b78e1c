import { EventEmitter } from 'node:events'
import { unwatchFile, watchFile } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { isMachineId, randomMachineId } from './identity.ts'
import {
  MachineError,
  parseGivenSettings,
  parseMachineName,
  settingsOf,
  type Machine,
} from './machine.ts'
import { machinesFile, toMachine, type SavedMachine, type SavedMachines } from './saved.ts'
import { farhandHome, type StateFile } from './state.ts'
import { recalledMachine, unsavedMachine } from './unsaved.ts'

export const FLEET_PREFIX = 'fleet-'

/**
 * Every machine that this process knows: those saved on disk, which other processes may change at
 * any time, and those that its own configuration names. Nothing here opens a connection.
 */
export class Machines extends EventEmitter<{ change: [] }> {
  readonly home: string
  readonly #file: StateFile<SavedMachines>
  readonly #unsaved = new Map<string, Machine>()
  /** Bare logins that only past sessions use. They are found by id, and never listed. */
  readonly #recalled = new Map<string, Machine>()
  /** By id, settings that this process's configuration lays over a machine's own. */
  readonly #overrides = new Map<string, Partial<Machine>>()
  #listing: { of: SavedMachines; machines: Machine[] } | undefined

  constructor(home: string = farhandHome()) {
    super()
    this.home = home
    this.#file = machinesFile(home)
  }

  list(): readonly Machine[] {
    const saved = this.#file.read()
    if (this.#listing?.of !== saved) {
      const all = [...saved.machines.map(toMachine), ...this.#unsaved.values()]
      const machines = all.map((machine) => ({ ...machine, ...this.#overrides.get(machine.id) }))
      this.#listing = { of: saved, machines }
    }
    return this.#listing.machines
  }

  /** By name, in any letter case. */
  find(name: string): Machine | undefined {
    return this.list().find((machine) => sameName(machine.name, name))
  }

  byId(id: string): Machine | undefined {
    return this.list().find((machine) => machine.id === id) ?? this.#recalled.get(id)
  }

  get recalled(): Machine[] {
    return [...this.#recalled.values()].filter((machine) => this.byId(machine.id) === machine)
  }

  /** By name or id, or an error that lists the names. */
  get(nameOrId: string): Machine {
    const machine = this.byId(nameOrId) ?? this.find(nameOrId)
    if (machine) return machine
    const names = this.list().map(({ name }) => name)
    const known = names.join(', ')
    const next = known ? `use ${known}` : 'add one with `farhand add`'
    const message = `There is no machine named ${JSON.stringify(nameOrId)}: ${next}.`
    throw new MachineError('no-machine', message, { values: { name: nameOrId, known } })
  }

  /** As `get`, for a machine that is to be changed. */
  getSaved(nameOrId: string): Machine {
    const machine = this.get(nameOrId)
    const { name, source } = machine
    if (source === 'saved' || source === 'fleet') return machine
    const message = `${name} comes from dsh's configuration: change it there.`
    throw new MachineError('configured-machine', message, { values: { machine: name } })
  }

  /** The one that the user chose, else the only one. */
  get default(): Machine | undefined {
    const all = this.list()
    return this.byId(this.#file.read().defaultId ?? '') ?? (all.length === 1 ? all[0] : undefined)
  }

  /**
   * The machine of that name, else the ssh login, which is then listed for as long as this process
   * runs. `settings` hold for as long, too.
   */
  async resolve(loginOrName: string, settings: unknown = {}): Promise<Machine> {
    const { login: _login, ...given } = parseGivenSettings(settings)
    let machine = this.find(loginOrName)
    if (machine === undefined) {
      machine = await unsavedMachine(loginOrName.trim(), { ...given, login: loginOrName }, 'ad-hoc')
      if (!this.#unsaved.has(machine.id)) this.#unsaved.set(machine.id, machine)
    } else if (given.enter && !isDeepStrictEqual(given.enter, machine.enter)) {
      // Another place is another machine, though it borrows the login.
      machine = await unsavedMachine(machine.name, { ...settingsOf(machine), ...given }, 'ad-hoc')
      this.#recalled.set(machine.id, machine)
    }
    const { id } = machine
    this.#overrides.set(id, { ...this.#overrides.get(id), ...given })
    this.#changed()
    return this.get(id)
  }

  /** Finds a bare login that another process used, provided that it still leads to the same place. */
  async recall(id: string, login: string): Promise<void> {
    if (this.byId(id)) return
    const machine = await recalledMachine(id, login, this.find(login))
    if (machine === undefined) return
    this.#recalled.set(id, machine)
    this.#changed()
  }

  /** Lists a machine from the plugin's config, for as long as this process runs. */
  async declare(rawName: string, settings: unknown): Promise<Machine> {
    const target = await unsavedMachine(parseMachineName(rawName), settings, 'config')
    const { id } = target
    const twin = this.#unsaved.get(id)
    if (twin?.source === 'config' && !sameName(twin.name, target.name)) {
      const message = `${target.name} and ${twin.name} are the same login: keep one.`
      throw new MachineError('same-login', message, {
        values: { machine: target.name, other: twin.name },
      })
    }
    this.#assertFree(target.name, id)
    this.#unsaved.set(id, target)
    this.#changed()
    return this.get(id)
  }

  async add(
    rawName: string,
    settings: unknown,
    { source = 'saved', id = randomMachineId() }: Partial<Pick<SavedMachine, 'source' | 'id'>> = {},
  ): Promise<Machine> {
    const row = {
      id,
      name: nameFor(source, rawName),
      source,
      settings: parseGivenSettings(settings),
    }
    const machine = toMachine(row)
    await this.#save((saved) => {
      if (!isMachineId(id) || this.byId(id)) throw new Error(`Cannot use ${id} as a machine id.`)
      this.#assertFree(row.name, id)
      // The only machine was the default without being chosen.
      if (this.default?.source !== 'ad-hoc') saved.defaultId = this.default?.id ?? saved.defaultId
      saved.machines.push(row)
    })
    return machine
  }

  /** The name as `add` would save it, or `rename` given an `id`. It throws what they would. */
  checkName(rawName: string, id = ''): string {
    const name = nameFor(this.byId(id)?.source === 'fleet' ? 'fleet' : 'saved', rawName)
    this.#assertFree(name, id)
    return name
  }

  /** Changes the settings given. `null` puts one back to its default. */
  update(nameOrId: string, changes: Record<string, unknown>): Promise<Machine> {
    return this.#changeRow(nameOrId, (row) => {
      const given = Object.entries(changes).filter(([, value]) => value !== undefined)
      const before = parseGivenSettings(row.settings)
      row.settings = parseGivenSettings({ ...before, ...Object.fromEntries(given) })
      const wayOf = ({ login, sshArgs = [] }: typeof before): string =>
        [login, ...sshArgs].join('\0')
      if (wayOf(row.settings) !== wayOf(before)) row.moved = true
    })
  }

  hasMoved(id: string): boolean {
    return this.#file.read().machines.some((row) => row.id === id && row.moved)
  }

  rename(nameOrId: string, newName: string): Promise<Machine> {
    return this.#changeRow(nameOrId, (row) => {
      row.name = this.checkName(newName, row.id)
    })
  }

  /** Forgets any saved machine. One of Fleet's keeps its access until Fleet revokes it. */
  remove(nameOrId: string): Promise<Machine> {
    return this.#changeRow(nameOrId, (row, saved) => {
      saved.machines.splice(saved.machines.indexOf(row), 1)
      if (saved.defaultId === row.id) saved.defaultId = undefined
      if (row.source === 'saved') saved.removedIds = [...(saved.removedIds ?? []), row.id]
    })
  }

  /** Cleans up, once, after each machine that any process has removed. */
  async sweepRemoved(cleanUp: (id: string) => Promise<void>): Promise<void> {
    const { removedIds = [] } = this.#file.read()
    if (removedIds.length === 0) return
    await Promise.all(removedIds.map(cleanUp))
    await this.#file.update((saved) => {
      saved.removedIds = saved.removedIds?.filter((id) => !removedIds.includes(id))
    })
  }

  setDefault(nameOrId: string): Promise<void> {
    return this.#save((saved) => {
      saved.defaultId = this.get(nameOrId).id
    })
  }

  /** Makes `change` fire for other processes' changes too. Returns the way to stop. */
  watch(): () => void {
    const listener = (): void => this.#changed()
    watchFile(this.#file.path, { persistent: false, interval: 500 }, listener)
    return () => unwatchFile(this.#file.path, listener)
  }

  #changeRow(
    nameOrId: string,
    change: (row: SavedMachine, saved: SavedMachines) => void,
  ): Promise<Machine> {
    return this.#save((saved) => {
      const { id } = this.getSaved(nameOrId)
      const row = saved.machines.find((candidate) => candidate.id === id)!
      change(row, saved)
      return toMachine(row)
    })
  }

  async #save<Result>(change: (saved: SavedMachines) => Result): Promise<Result> {
    const result = await this.#file.update(change)
    this.#changed()
    return result
  }

  #changed(): void {
    this.#listing = undefined
    this.emit('change')
  }

  #assertFree(name: string, id: string): void {
    const holder = this.find(name)
    if (!holder || holder.id === id || holder.source === 'ad-hoc') return
    throw new MachineError(
      'name-taken',
      `There is already a machine named ${holder.name}: choose another name.`,
      { values: { name: holder.name } },
    )
  }
}

/** Enrolled machines, and only they, are called `fleet-<name>`. */
function nameFor(source: SavedMachine['source'], rawName: string): string {
  const name = parseMachineName(rawName)
  const prefixed = name.toLowerCase().startsWith(FLEET_PREFIX)
  if (source === 'fleet') {
    const label = prefixed ? name.slice(FLEET_PREFIX.length) : name
    return parseMachineName(FLEET_PREFIX + label)
  }
  if (!prefixed) return name
  throw new MachineError(
    'reserved-name',
    `Names that start with ${FLEET_PREFIX} are for Fleet: choose another.`,
    {
      values: { name },
    },
  )
}

function sameName(a: string, b: string): boolean {
  return a.trim().normalize().toLowerCase() === b.trim().normalize().toLowerCase()
}
