import type { IncomingMessage, ServerResponse } from 'node:http'
import { isRecord, MachineError } from '../../machines/machine.ts'
import { SshError } from '../../ssh/errors.ts'
import { FileError } from '../../world/errors.ts'
import { HttpError, isTrusted, readJson, sendJson } from './http.ts'
import { type Api, type Problem, ROUTE, type SessionApi, type SettingsApi } from './protocol.ts'

const MAX_TEXT_LENGTH = 16_384

/** A request's fields, each checked as it is read. */
export class Input {
  readonly #fields: Record<string, unknown>
  /** Aborts when the browser no longer waits. */
  readonly signal: AbortSignal

  constructor(body: unknown, signal: AbortSignal) {
    if (!isRecord(body)) throw new HttpError(400, 'The request must be a JSON object.')
    this.#fields = body
    this.signal = signal
  }

  text(name: string): string {
    const value = this.#fields[name]
    if (typeof value === 'string' && value.length <= MAX_TEXT_LENGTH && !value.includes('\0')) {
      return value
    }
    throw new HttpError(400, `"${name}" must be text of at most ${MAX_TEXT_LENGTH} characters.`)
  }

  flag(name: string): boolean {
    const value = this.#fields[name]
    if (typeof value === 'boolean') return value
    throw new HttpError(400, `"${name}" must be true or false.`)
  }
}

export type Methods<Name extends keyof Api> = {
  [Method in Name]: (input: Input) => ReturnType<Api[Method]> | Promise<ReturnType<Api[Method]>>
}

interface Routes {
  session: Methods<keyof SessionApi>
  settings: Methods<keyof SettingsApi>
  /** From dsh's `--trusted-host`. */
  trustedHosts: () => readonly string[]
  checkLogin: (request: IncomingMessage) => void
}

export function serveRpc(
  routes: Routes,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const methods = new Map<string, (input: Input) => unknown>(
    Object.entries({ ...routes.session, ...routes.settings }),
  )
  return async (request, response) => {
    const browserGone = new AbortController()
    response.on('close', () => response.writableEnded || browserGone.abort())
    try {
      const name = request.url?.slice(ROUTE.length + 1) ?? ''
      if (!isTrusted(request, name in routes.settings ? [] : routes.trustedHosts())) {
        throw new HttpError(403, 'This works only from dsh’s own page, opened at localhost.')
      }
      routes.checkLogin(request)
      const method = methods.get(name)
      if (!method) throw new HttpError(404, 'There is no such method.')
      if (request.method !== 'POST') throw new HttpError(405, 'Use POST.')
      sendJson(response, 200, await method(new Input(await readJson(request), browserGone.signal)))
    } catch (error) {
      sendJson(response, error instanceof HttpError ? error.status : 422, problemOf(error))
    }
  }
}

export function problemOf(error: unknown): Problem {
  if (!(error instanceof Error)) return { message: String(error) }
  if (error instanceof FileError) return { message: error.message, kind: error.code }
  const fault = [error, error.cause].find(
    (one) => one instanceof SshError || one instanceof MachineError,
  )
  return { message: error.message, ...(fault?.kind && { kind: fault.kind }) }
}
