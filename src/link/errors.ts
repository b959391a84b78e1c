/** The link failed a request. This never says anything about a file or a command. */
export class LinkError extends Error {
  override readonly name = 'LinkError'
  /** The request had been sent, so it may have been carried out. */
  readonly sent: boolean

  constructor(message: string, options: ErrorOptions & { sent?: boolean } = {}) {
    super(message, options)
    this.sent = options.sent ?? false
  }
}
