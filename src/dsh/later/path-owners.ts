/**
 * A later dsh's page asks for images and "Open in…" by path alone, and names no session. But it got
 * the path from a session that it shows, so the sessions that mention a path say whose it is.
 *
 * dsh: packages/api/session-controller/src/history.ts at 48857665
 */
import type { Context } from '@deepseek-ai/cordis'
import type { SessionEvent, SessionHeader } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-workspace'
import { Recent } from '../../recent.ts'
import { placeOf } from '../anchor-path.ts'
import { surround } from '../routers/intercept.ts'
import { relativeWithin } from '../workspace.ts'

/** How many of the sessions that were last shown or active are remembered. */
const MAX_SESSIONS = 32
/** What the page makes links and images from. */
const SHOWN_EVENTS = new Set(['assistant/message', 'tool/result'])

interface Observation {
  header: SessionHeader
  events: readonly SessionEvent[]
}

interface Transcript {
  cwd: string
  events: readonly SessionEvent[]
  since: SessionEvent[]
}

export class PathOwners {
  readonly #ctx: Context
  readonly #transcripts = new Recent<string, Transcript>(MAX_SESSIONS)

  constructor(ctx: Context) {
    this.#ctx = ctx
    const remember = async (observing: unknown): Promise<Observation> => {
      const observation = (await observing) as Observation
      const transcript = this.#transcriptOf(observation.header)
      if (transcript) Object.assign(transcript, { events: observation.events, since: [] })
      return observation
    }
    surround(ctx, 'sessionQuery', (_, observe) => remember(observe()), 'observeSession')
    ctx.on('session/event', ({ header }, event) => {
      if (SHOWN_EVENTS.has(event.type)) this.#transcriptOf(header)?.since.push(event)
    })
  }

  /** A remote workspace's anchor for each machine that may hold `path`, and `undefined` for the hub. */
  of(path: string): (string | undefined)[] {
    if (placeOf(path)) return [path]
    const mentioning = [...this.#transcripts.values()].filter((each) => mentions(each, path))
    // The sidebar of a remote workspace may be asking, whoever else has mentioned the path.
    const around = this.#around(path).filter((cwd) => mentioning.length === 0 || placeOf(cwd))
    const folders = [...mentioning.map(({ cwd }) => cwd), ...around]
    const byMachine = new Map(folders.map((cwd) => [placeOf(cwd)?.machineId, cwd]))
    if (byMachine.size === 0) return [undefined]
    return [...byMachine].map(([machineId, cwd]) => machineId && cwd)
  }

  /** The nearest workspaces around a path. */
  #around(path: string): string[] {
    const around = (this.#ctx.get('workspaceRegistry')?.list() ?? [])
      .map(({ path: cwd }) => ({ cwd, folder: placeOf(cwd)?.path ?? cwd }))
      .filter(({ folder }) => relativeWithin(folder, path) !== undefined)
    const nearest = Math.max(...around.map(({ folder }) => folder.length))
    return around.filter(({ folder }) => folder.length === nearest).map(({ cwd }) => cwd)
  }

  #transcriptOf({ id, cwd }: SessionHeader): Transcript | undefined {
    if (cwd === undefined || !this.#ctx.get('sessionController')) return undefined
    const transcript = this.#transcripts.get(id) ?? { cwd, events: [], since: [] }
    this.#transcripts.set(id, transcript)
    return transcript
  }
}

function mentions({ events, since }: Transcript, path: string): boolean {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1)
  // A tool call's arguments are JSON within JSON, and Markdown may escape a link as a URL.
  const spellings = [path, inJson(path), encodeURI(path.toWellFormed())].map(inJson)
  return [...events, ...since].some((event) => {
    const text = SHOWN_EVENTS.has(event.type) ? JSON.stringify(event.data) : ''
    return spellings.some((spelling) => holdsWhole(text, spelling))
  })
}

/** `/tmp/a.png` is not mentioned by `/var/tmp/a.png`, nor `/srv` by `/srv/app`. */
function holdsWhole(json: string, path: string): boolean {
  const pieces = json.split(path)
  return pieces.slice(1).some((after, index) => {
    const before = pieces[index]?.slice(-2) ?? ''
    return !/(?<!\\)[\w.~-]$/.test(before) && !/^([\w/-]|\.\w)/.test(after)
  })
}
