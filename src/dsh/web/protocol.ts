// What the browser and the hub say to each other. Both import this file, so it runs no Node code.
import type { Fault } from '../../coded-error.ts'
import type { ExecResult } from '../../exec/results.ts'
import type { ForwardStatus, Route } from '../../forwards/route.ts'
import type { KeptJob } from '../../jobs/job.ts'
import type { QuestionKind } from '../../ssh/askpass.ts'
import type { Finding } from '../../world/account/finding.ts'

/** Each method is a POST of JSON to `<ROUTE>/<method>`. A failure answers with a `Fault`. */
export const ROUTE = '/farhand'

/** What a session needs. These are open to the hosts that dsh's own sessions are open to. */
export type SessionApi = WorkspaceApi & JobsApi

export interface WorkspaceApi {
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
  place(input: { cwd: string }): SessionPlace | null
  preview(input: { cwd: string; path: string }): Preview
}

export interface JobsApi {
  /** Never connects. Gives nothing while the machine is not connected, or is slow to answer. */
  listJobs(input: { id: string }): KeptJob[] | null
  /** A negative offset counts from the end. */
  readJobLog(input: { id: string; name: string; from: number }): LogPiece
  stopJob(input: { id: string; name: string }): void
  removeJob(input: { id: string; name: string }): void
}

export const LOG_TAIL_BYTES = 32 * 1024

export interface LogPiece {
  start: number
  total: number
  base64: string
}

/** Like dsh's own settings, these are for the hub's loopback address only. */
export type SettingsApi = PageApi & FormApi & ForwardsApi

export interface PageApi {
  /** Fleet's latest probes, by machine id. Asking renews them. */
  watchSightings(input: { seen: string }): Revised<{ byId: Record<string, Sighting> }>
  /** Counts the commands that could not be reached, and so run on. */
  remove(input: { id: string; withWorkspaces: boolean }): { unreached: number }
  answerAboutSandbox(input: { id: string; isSandbox: boolean }): void
  makeDefault(input: { id: string }): void
  run(input: { id: string; command: string; runId: string }): ExecResult
  stopRun(input: { runId: string }): void
}

export interface ForwardsApi {
  /** `there` and `here` are the two boxes, as typed. */
  openForward(input: {
    id: string
    kind: Route['kind']
    there: string
    here: string
    save: boolean
  }): void
  /** The RemoteForward lines of the machine's ssh alias. */
  countAdoptable(input: { id: string }): number
  adoptForwards(input: { id: string; save: boolean }): void
  resumeForward(input: { key: string }): void
  closeForward(input: { key: string }): void
}

export interface FormApi {
  aliases(input: object): string[]
  draftOf(input: { id: string }): SavedDraft
  /** Spreads an ssh command or `user@host:port` in the host box over the other boxes. */
  spread(input: Draft): Draft
  test(input: FilledForm): Trial
  /** Gives the machine's id. */
  save(input: FilledForm): string
}

export const COMMAND_SECONDS = 30

/** The answer of a feed's method, which waits until the revision differs from the one `seen`. */
export type Revised<State> = State & { revision: string }

/** `unknown` is the page's own, for while dsh does not answer. */
export type LinkState = 'idle' | 'connecting' | 'connected' | 'reconnecting' | 'failed' | 'unknown'

export interface Snapshot {
  machines: MachineView[]
  /** Unsaved logins of past `farhand run` sessions, which show only in those sessions. */
  recalled: MachineView[]
  questions: Question[]
  forwards: ForwardStatus[]
}

export interface MachineView {
  id: string
  name: string
  /** `me@host:2222` */
  address: string
  enter: string
  tags: string[]
  source: 'saved' | 'config' | 'fleet' | 'ad-hoc'
  isDefault: boolean
  workspaceCount: number
  runningCommands: number
  state: LinkState
  fault: Fault | undefined
  system: string | undefined
  roundTripMs: number | undefined
  /** A runner's name, `account` or `none`. */
  sandbox: string | undefined
  /** The user has said that commands need no sandbox there. */
  isUnconfined: boolean
  /** Why nothing confines commands, if so. */
  sandboxFaults: Fault[]
  asksAboutSandbox: boolean
  /** Whether commands outlive a dropped link, which needs a writable folder. */
  keepsCommands: boolean
}

export interface Sighting {
  /** Nothing until the first probe is over. */
  online: boolean | undefined
  system: string
  roundTripMs: number | undefined
}

export interface Question {
  id: string
  /** `TRIAL` in a test of the form, and nothing for a login that is no machine's. */
  machineId: string | undefined
  machine: string
  kind: QuestionKind
  prompt: string
  wasRefused: boolean
  canSave: boolean
  wasSaved: boolean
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
  enter: '',
  tags: '',
  writable: '',
  passEnv: '',
  confinement: 'auto',
}

export type Draft = typeof BLANK_DRAFT

/** A saved password belongs to these. */
export const ACCOUNT_BOXES = ['host', 'user', 'port'] as const

export function differs(one: Draft, other: Draft, boxes: readonly (keyof Draft)[]): boolean {
  return boxes.some((box) => one[box] !== other[box])
}

export interface SavedDraft {
  draft: Draft
  isEnrolled: boolean
  hasSecrets: boolean
  /** Whether one of them is the password of this login. */
  hasPassword: boolean
}

export interface FilledForm {
  /** The boxes as they were when the form opened. Only what differs from them is saved. */
  opened: Draft
  draft: Draft
  /** An earlier test of this login, whose secrets stand in for the form's. */
  trialId: string
}

export const TRIAL = 'trial'

export interface Trial {
  id: string
  findings: Finding[]
  /** Why the machine could not be reached, if so. */
  fault: Fault | undefined
  /** Once saved, it will connect with nobody's help. */
  unattended: boolean
  /** A secret that the test began with was refused. */
  lostSecret: boolean
  containers: { name: string; image: string; enter: string }[]
}

export interface Listing {
  /** Absolute. */
  path: string
  folders: string[]
  truncated: boolean
}

export interface SessionPlace {
  machineId: string
  /** Its last name, if it has been removed. */
  machineName: string
  path: string
}

export interface Preview {
  machine: string
  path: string
  kind: 'folder' | 'text' | 'image' | 'binary'
  /** The file's start or the folder's names. */
  text: string
  truncated: boolean
  /** Where the browser gets the whole file. */
  url?: string
}
