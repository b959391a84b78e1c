import { type DependencyList, useEffect, useRef, useState } from 'react'
import type { Problem } from '../../dsh/web/protocol.ts'
import { problemOf } from '../api.ts'

export interface Action {
  busy: boolean
  problem: Problem | undefined
  /** Starts work, giving up on any earlier work. Leaving the view gives up too. */
  run: (work: (signal: AbortSignal) => Promise<unknown>) => void
  cancel: () => void
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false })
  const running = useRef<AbortController>()
  useEffect(() => () => running.current?.abort(), [])
  return {
    busy: state.busy,
    problem: state.problem,
    run(work) {
      running.current?.abort()
      const { signal } = (running.current = new AbortController())
      setState({ busy: true })
      work(signal).then(
        () => signal.aborted || setState({ busy: false }),
        (error: unknown) => signal.aborted || setState({ busy: false, problem: problemOf(error) }),
      )
    },
    cancel() {
      running.current?.abort()
      setState({ busy: false })
    },
  }
}

export interface Loaded<Value> {
  value?: Value
  problem?: Problem
}

/** Loads a value for the current inputs, and never shows one that was loaded for others. */
export function useLoaded<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: DependencyList,
): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value> & { inputs: DependencyList }>()
  useEffect(() => {
    const loading = new AbortController()
    const settle = (result: Loaded<Value>): void => {
      if (!loading.signal.aborted) setLoaded({ ...result, inputs })
    }
    load(loading.signal).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ problem: problemOf(error) }),
    )
    return () => loading.abort()
  }, inputs)
  return loaded?.inputs.every((input, index) => input === inputs[index]) ? loaded : {}
}
