import { CodedError, type CodedErrorOptions } from '../coded-error.ts'

/** Each has the value `machine`. */
export type LinkErrorCode =
  /** With `detail`. */
  | 'link-dropped'
  | 'link-disconnected'
  /** The machine was removed, or dsh is exiting. */
  | 'link-closed'
  /** With `path` and `seconds`. */
  | 'path-hung'
  /** With `detail`, the machine's own words. */
  | 'request-failed'
  | 'command-not-sent'
  /** With `detail`. */
  | 'command-outcome-unknown'
  | 'command-stop-pending'

interface LinkErrorOptions extends CodedErrorOptions {
  code: LinkErrorCode
  sent?: boolean
}

/** A request got no answer. This never says that a file is missing or that a command failed. */
export class LinkError extends CodedError<LinkErrorCode> {
  override readonly name = 'LinkError'
  /** The request had been sent, so it may have been carried out. */
  readonly sent: boolean

  constructor(message: string, options: LinkErrorOptions) {
    super(options.code, message, options)
    this.sent = options.sent ?? false
  }

  static dropped(machine: string, detail: string, sent: boolean): LinkError {
    const message = `The link to ${machine} dropped: ${detail}.`
    return new LinkError(message, { code: 'link-dropped', values: { machine, detail }, sent })
  }

  static disconnected(machine: string): LinkError {
    const message = `${machine} was disconnected.`
    return new LinkError(message, { code: 'link-disconnected', values: { machine } })
  }

  static closed(machine: string): LinkError {
    const message = `The link to ${machine} is closed.`
    return new LinkError(message, { code: 'link-closed', values: { machine } })
  }

  static hung(machine: string, path: string, seconds: number): LinkError {
    const message =
      `On ${machine}, "${path}" gave no answer for ${seconds} s. ` +
      'The link works, so its file system may be hung.'
    const values = { machine, path, seconds }
    return new LinkError(message, { code: 'path-hung', values, sent: true })
  }

  static failed(machine: string, detail: string): LinkError {
    const values = { machine, detail }
    return new LinkError(`On ${machine}: ${detail}`, { code: 'request-failed', values, sent: true })
  }
}

/** The link went with the request on its way, or at work. */
export function wasCutOff(error: unknown): error is LinkError {
  return error instanceof LinkError && error.code === 'link-dropped' && error.sent
}
