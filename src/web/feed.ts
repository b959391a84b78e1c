// The browser's side of a hub `Feed`.
import { useEffect, useState } from 'react'
import type { Fault } from '../coded-error.ts'
import type { Api } from '../dsh/web/api.ts'
import { call, faultOf } from './api.ts'
import { repeatWhileVisible } from './repeat.ts'

const PAUSE_MS = 50
const RETRY_MS = 1000

type FeedMethod = {
  [Method in keyof Api]: ReturnType<Api[Method]> extends { revision: string } ? Method : never
}[keyof Api]

export interface Followed<Method extends FeedMethod> {
  /** The last state that arrived. Beside a fault, it is out of date. */
  value?: ReturnType<Api[Method]> | undefined
  fault?: Fault
}

/** Reports each change of the state, and each failure. Returns the way to stop. */
export function follow<Method extends FeedMethod>(
  method: Method,
  report: (followed: Followed<Method>) => void,
): () => void {
  let value: Followed<Method>['value']
  let seen = ''
  return repeatWhileVisible(async (signal) => {
    try {
      const state = await call(method, { seen }, signal)
      seen = state.revision
      value = state
      report({ value })
      return PAUSE_MS
    } catch (error) {
      seen = ''
      if (!signal.aborted) report({ value, fault: faultOf(error) })
      return RETRY_MS
    }
  })
}

/** Follows a feed while its component is shown and `wanted` holds. */
export function useFeed<Method extends FeedMethod>(
  method: Method,
  wanted = true,
): Followed<Method> {
  const [followed, report] = useState<Followed<Method>>({})
  useEffect(() => (wanted ? follow(method, report) : undefined), [method, wanted])
  return followed
}
