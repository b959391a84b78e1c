import { type Api, type Problem, ROUTE } from '../dsh/web/protocol.ts'

class ApiError extends Error {
  readonly problem: Problem

  constructor(problem: Problem) {
    super(problem.message)
    this.problem = problem
  }
}

export async function call<Method extends keyof Api>(
  method: Method,
  input: Parameters<Api[Method]>[0],
  signal?: AbortSignal,
): Promise<ReturnType<Api[Method]>> {
  const response = await fetch(`${ROUTE}/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(input),
    signal: signal ?? null,
  })
  const body: unknown = await response.json()
  if (!response.ok) throw new ApiError(body as Problem)
  return body as ReturnType<Api[Method]>
}

export function problemOf(error: unknown): Problem {
  if (error instanceof ApiError) return error.problem
  // All that fetch says of a server that is down.
  if (error instanceof TypeError) return { kind: 'no-hub', message: '' }
  if (!(error instanceof Error)) return { message: String(error) }
  // dsh's own refusals carry a code.
  const { rpcError } = error as { rpcError?: { code: string; message: string } }
  return rpcError ? { kind: rpcError.code, message: rpcError.message } : { message: error.message }
}
