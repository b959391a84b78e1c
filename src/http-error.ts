import { CodedError } from './coded-error.ts'

/** A "no" to an HTTP request, with the status that fits. Its message is for the sender to read. */
export class HttpError extends CodedError<`http-${number}`> {
  readonly status: number

  constructor(status: number, message: string) {
    super(`http-${status}`, message)
    this.status = status
  }
}
