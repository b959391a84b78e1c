// What the browser and the hub say to each other. Both import this file, so it runs no Node code.
import type { Fault } from '../../coded-error.ts'
import type { Finding } from '../../world/doctor.ts'

/** Each method is a POST of JSON to `<ROUTE>/<method>`. A failure answers with a `Fault`. */
export const ROUTE = '/farhand'

/** What a session needs. These are open to the hosts that dsh's own sessions are open to. */
export interface SessionApi {
  watch(input: { seen: string }): Revised<Snapshot>
  /** Starts to connect and answers at once; `watch` tells the outcome. */
  connect(input: { id: string }): void
  disconnect(input: { id: string }): void
  answer(input: { id: string; text: string; remember: boolean }): void
  decline(input: { id: string }): void
  listFolders(input: { id: string; path: string }): Listing
  makeFolder(input: { id: string; parent: string; name: string }): void
  recentPlaces(input: { id: string }): string[]
  /** Gives the hub path of the new workspace. */
  addWorkspace(input: { id: string; path: string }): string
  place(input: { cwd: string }): { machineId: string; path: string } | null
  preview(input: { cwd: string; path: string }): Preview
}

/** Like dsh's own settings, these are for the hub's loopback address only. */
export interface SettingsApi {
  aliases(input: object): string[]
  /** Fleet's latest probes, by machine id. Asking renews them. */
  watchSightings(input: { seen: string }): Revised<{ byId: Record<string, Sighting> }>
  draftOf(input: { id: string }): Draft & { hasSecrets: boolean }
  /** Spreads an ssh command or `user@host:port` in the host box over the other boxes. */
  spread(input: Draft): Draft
  test(input: Draft): Trial
  /** Gives the machine's id. Secrets to remember from the test are found by its `trialId`. */
  save(input: Draft & { trialId: string }): string
  remove(input: { id: string; withWorkspaces: boolean }): void
  makeDefault(input: { id: string }): void
  run(input: { id: string; command: string }): CommandResult
  openForward(input: { id: string; remotePort: string; localPort: string }): void
  closeForward(input: { localPort: string }): void
}

/** The answer of a feed's method, which waits until the revision differs from the one `seen`. */
export type Revised<State> = State & { revision: string }

export type LinkState = 'idle' | 'connecting' | 'connected' | 'reconnecting' | 'failed'

export interface Snapshot {
  machines: MachineView[]
  /** Unsaved logins of past `farhand run` sessions, which show only in those sessions. */
  recalled: MachineView[]
  questions: Question[]
  forwards: ForwardView[]
}

export interface MachineView {
  id: string
  name: string
  login: string
  source: 'saved' | 'config' | 'fleet' | 'ad-hoc'
  isDefault: boolean
  workspaceCount: number
  state: LinkState
  fault: Fault | undefined
  system: string | undefined
  roundTripMs: number | undefined
  /** A runner's name, `account` or `none`. */
  sandbox: string | undefined
}

export interface Sighting {
  /** Nothing until the first probe is over. */
  online: boolean | undefined
  system: string
  roundTripMs: number | undefined
}

export interface Question {
  id: string
  machine: string
  kind: 'password' | 'passphrase' | 'code' | 'host-key'
  prompt: string
  wasRefused: boolean
  canSave: boolean
  wasSaved: boolean
}

export interface ForwardView {
  localPort: number
  target: string
  state: 'open' | 'waiting'
  fault: Fault | undefined
}

/** The machine form. `id` is empty for a new machine, and a blank password keeps the saved one. */
export const BLANK_DRAFT = {
  id: '',
  name: '',
  host: '',
  user: '',
  port: '',
  key: '',
  options: '',
  password: '',
  forgetSecrets: false,
  accountIsSandbox: false,
}

export type Draft = typeof BLANK_DRAFT

export interface Trial {
  id: string
  findings: Finding[]
  /** Why the machine could not be reached, if so. */
  fault: Fault | undefined
  /** Once saved, it will connect with nobody's help. */
  unattended: boolean
}

export interface CommandResult {
  output: string
  exitCode: number | undefined
  signal: string | undefined
  truncated: boolean
}

export interface Listing {
  /** Absolute. */
  path: string
  folders: string[]
  truncated: boolean
}

export interface Preview {
  machine: string
  path: string
  /** The file's start or the folder's names; nothing for a binary file. */
  text: string | undefined
  truncated: boolean
}
