export type FaultValues = Record<string, string | number>

/** An error as it travels between processes and to the browser, which words it from its code. */
export interface Fault {
  code: string
  values: FaultValues
  /** In English, for the terminal and the model. */
  message: string
}

export interface CodedErrorOptions extends ErrorOptions {
  values?: FaultValues
}

/** An error that programs tell apart by its code, and never by its words. */
export class CodedError<Code extends string = string> extends Error implements Fault {
  readonly code: Code
  readonly values: FaultValues

  constructor(code: Code, message: string, options: CodedErrorOptions = {}) {
    super(message, options)
    this.code = code
    this.values = options.values ?? {}
  }
}

/** An error with no code of its own takes that of its cause. */
export function faultOf(error: unknown): Fault {
  const message = error instanceof Error ? error.message : String(error)
  if (error instanceof CodedError) return { code: error.code, values: error.values, message }
  const cause = error instanceof Error && error.cause instanceof Error && faultOf(error.cause)
  if (cause && cause.code !== 'unexpected') return { ...cause, message }
  return { code: 'unexpected', values: { detail: message }, message }
}

export function errorOf({ code, message, values }: Fault): CodedError {
  return new CodedError(code, message, { values })
}
