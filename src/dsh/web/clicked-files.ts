// Files that are clicked in a remote session: shown, or sent to the browser whole.
import { randomUUID } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import { CodedError } from '../../coded-error.ts'
import { HttpError } from '../../http-error.ts'
import { Recent } from '../../recent.ts'
import type { Hub } from '../hub.ts'
import { sendSpillsNamedIn } from '../routers/spills.ts'
import { Workspace } from '../workspace.ts'
import { byName } from './folders.ts'
import { type Preview, ROUTE } from './protocol.ts'

export const DOWNLOAD = 'download'

const MAX_PREVIEW_BYTES = 256 * 1024
const MAX_PREVIEW_NAMES = 2000
const MAX_TICKETS = 100
const IMAGE_TYPES = new Map([
  ['.avif', 'image/avif'],
  ['.bmp', 'image/bmp'],
  ['.gif', 'image/gif'],
  ['.jpeg', 'image/jpeg'],
  ['.jpg', 'image/jpeg'],
  ['.png', 'image/png'],
  ['.svg', 'image/svg+xml'],
  ['.webp', 'image/webp'],
])

export class ClickedFiles {
  readonly #hub: Hub
  /** A GET can come from any page's `<img>`, so its address must be one that only ours knows. */
  readonly #tickets = new Recent<string, { workspace: Workspace; path: string }>(MAX_TICKETS)

  constructor(hub: Hub) {
    this.#hub = hub
  }

  /** `clicked` is a remote path, or a relative one that dsh has joined onto the session's anchor. */
  async preview(cwd: string, clicked: string, signal: AbortSignal): Promise<Preview> {
    const workspace = Workspace.at(this.#hub, cwd)
    if (!workspace) throw new HttpError(400, 'This session is not on a remote machine.')
    const { files, machine } = workspace.world
    const path = workspace.resolve(clicked)
    await sendSpillsNamedIn(path, signal)
    const place = { machine: machine.name, path }
    const file = await files.resolve(path, { signal })
    const info = await files.stat(file, signal)
    if (!info) {
      const message = `${path} does not exist on ${machine.name}.`
      throw new CodedError('FS_NOT_FOUND', message, { values: place })
    }
    if (info.type === 'directory') {
      const { entries } = await files.listNames(path, signal)
      const names = entries.map(({ name, directory }) => (directory ? `${name}/` : name))
      const text = names.sort(byName).slice(0, MAX_PREVIEW_NAMES).join('\n')
      return { ...place, kind: 'folder', text, truncated: names.length > MAX_PREVIEW_NAMES }
    }
    const shown = { ...place, url: this.#urlOf(workspace, path), text: '', truncated: false }
    if (info.size && imageType(workspace, path)) return { ...shown, kind: 'image' }
    const bytes = await files.readByteRange(file, { offset: 0, length: MAX_PREVIEW_BYTES }, signal)
    if (bytes.includes(0)) return { ...shown, kind: 'binary' }
    const text = new TextDecoder().decode(bytes)
    return { ...shown, kind: 'text', text, truncated: (info.size ?? 0) > bytes.length }
  }

  readonly send = async (
    request: IncomingMessage,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> => {
    const ticket = this.#tickets.get(request.url?.split('?')[1] ?? '')
    if (!ticket) throw new HttpError(404, 'This address has expired: click the file again.')
    const { workspace, path } = ticket
    const { files } = workspace.world
    const file = await files.resolve(path, { signal })
    const name = encodeURIComponent(workspace.rules.basename(path)).replaceAll("'", '%27')
    // The machine wrote this file: as a page of dsh's origin, it could run commands on the hub.
    response.writeHead(200, {
      'content-type': imageType(workspace, path) ?? 'application/octet-stream',
      'content-disposition': `attachment; filename*=UTF-8''${name}`,
      'content-security-policy': "sandbox; default-src 'none'; style-src 'unsafe-inline'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    })
    await pipeline(files.streamBytes(file, signal), response)
  }

  #urlOf(workspace: Workspace, path: string): string {
    const ticket = randomUUID()
    this.#tickets.set(ticket, { workspace, path })
    return `${ROUTE}/${DOWNLOAD}?${ticket}`
  }
}

function imageType({ rules }: Workspace, path: string): string | undefined {
  return IMAGE_TYPES.get(rules.extname(path).toLowerCase())
}
