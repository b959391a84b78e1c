import { CodedError, errorOf, type Fault, faultOf as faultOfCoded } from '../coded-error.ts'
import type { Api } from '../dsh/web/api.ts'
import { ROUTE } from '../dsh/web/protocol.ts'

export async function call<Method extends keyof Api>(
  method: Method,
  input: Parameters<Api[Method]>[0],
  signal?: AbortSignal,
): Promise<ReturnType<Api[Method]>> {
  let response: Response
  let body: unknown
  try {
    response = await fetch(`${ROUTE}/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(input),
      signal: signal ?? null,
    })
    // A dsh that is still starting answers with something else.
    body = await response.json()
  } catch (cause) {
    throw new CodedError('no-hub', 'dsh is not answering.', { cause })
  }
  if (response.ok) return body as ReturnType<Api[Method]>
  throw errorOf(body as Fault)
}

/** Also knows dsh's own refusals, which carry a code. */
export function faultOf(error: unknown): Fault {
  const { rpcError } = Object(error) as { rpcError?: { code: string; message: string } }
  if (!rpcError) return faultOfCoded(error)
  return { code: rpcError.code, values: { detail: rpcError.message }, message: rpcError.message }
}
