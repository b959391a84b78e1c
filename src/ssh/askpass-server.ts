import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import { packagedPath } from '../packaged.ts'

type PromptHandler = (prompt: string) => Promise<string | undefined>

/** Receives the prompts of one connection's ssh processes, those of jump hosts included. */
export class AskpassServer {
  readonly #address: string
  readonly #handlers = new Map<string, PromptHandler>()
  readonly #server = createServer((socket) => this.#serve(socket)).unref()

  constructor(folder: string) {
    this.#address =
      process.platform === 'win32'
        ? String.raw`\\.\pipe\farhand-${randomUUID()}`
        : join(folder, 'askpass')
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(this.#address), 'listening')
  }

  /** The environment that sends an ssh's prompts to `handler`, until `signal` aborts. */
  route(
    handler: PromptHandler,
    signal: AbortSignal,
    platform: NodeJS.Platform = process.platform,
  ): NodeJS.ProcessEnv {
    const token = randomUUID()
    this.#handlers.set(token, handler)
    signal.addEventListener('abort', () => this.#handlers.delete(token))
    return {
      ...launcher(platform),
      SSH_ASKPASS_REQUIRE: 'force',
      // In dsh's desktop app, this program is Electron, which would open a second window.
      ...(process.versions['electron'] && { ELECTRON_RUN_AS_NODE: '1' }),
      FARHAND_ASKPASS_SOCKET: this.#address,
      FARHAND_ASKPASS_TOKEN: token,
    }
  }

  close(): void {
    this.#server.close()
  }

  #serve(socket: Socket): void {
    // An error here means that ssh has gone, which its own exit reports.
    const lines = createInterface(socket.on('error', () => {})).on('error', () => {})
    lines.once('line', (line) => {
      this.#answer(line).then(
        (answer) => socket.end(answer === undefined ? '' : `${answer}\n`),
        () => socket.destroy(),
      )
    })
  }

  async #answer(line: string): Promise<string | undefined> {
    const { token, prompt } = JSON.parse(line) as { token: string; prompt: string }
    return this.#handlers.get(token)?.(prompt)
  }
}

function launcher(platform: NodeJS.Platform): NodeJS.ProcessEnv {
  const client = packagedPath('src/ssh/askpass-client.mjs')
  if (platform === 'win32') {
    // A .cmd file would have cmd.exe interpret a prompt that the server wrote.
    return {
      SSH_ASKPASS: process.execPath,
      NODE_OPTIONS: `--import=${pathToFileURL(client).href}?preloaded`,
      DISPLAY: undefined,
    }
  }
  return {
    SSH_ASKPASS: packagedPath('src/ssh/askpass.sh'),
    FARHAND_ASKPASS_NODE: process.execPath,
    FARHAND_ASKPASS_CLIENT: client,
    // Before 8.4, ssh uses an askpass program only when it believes in a display.
    DISPLAY: process.env['DISPLAY'] || 'none',
  }
}
