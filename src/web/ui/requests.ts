import { type DependencyList, useEffect, useRef, useState } from 'react'
import type { Fault } from '../../coded-error.ts'
import { faultOf } from '../api.ts'
import { hubReturns } from '../live.ts'

export interface Action {
  busy: boolean
  fault: Fault | undefined
  /** Starts work, giving up on any earlier work. Leaving the view gives up too. */
  run: (work: (signal: AbortSignal) => Promise<unknown>) => void
  cancel: () => void
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; fault?: Fault }>({ busy: false })
  const running = useRef<AbortController>()
  useEffect(() => () => running.current?.abort(), [])
  useOnceHubIsBack(state.fault, () => setState({ busy: false }))
  return {
    busy: state.busy,
    fault: state.fault,
    run(work) {
      running.current?.abort()
      const { signal } = (running.current = new AbortController())
      setState({ busy: true })
      work(signal).then(
        () => signal.aborted || setState({ busy: false }),
        (error: unknown) => signal.aborted || setState({ busy: false, fault: faultOf(error) }),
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
  fault?: Fault
}

/** Loads a value for the current inputs, and never shows one that was loaded for others. */
export function useLoaded<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: DependencyList,
): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value> & { inputs: DependencyList }>()
  const [tries, setTries] = useState(0)
  useOnceHubIsBack(loaded?.fault, () => setTries(tries + 1))
  useEffect(() => {
    const loading = new AbortController()
    const settle = (result: Loaded<Value>): void => {
      if (!loading.signal.aborted) setLoaded({ ...result, inputs })
    }
    load(loading.signal).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ fault: faultOf(error) }),
    )
    return () => loading.abort()
  }, [...inputs, tries])
  return loaded?.inputs.every((input, index) => input === inputs[index]) ? loaded : {}
}

/** "dsh is not answering" must not outlast its cause. */
function useOnceHubIsBack(fault: Fault | undefined, recover: () => void): void {
  const returns = hubReturns.use()
  useEffect(() => {
    if (fault?.code === 'no-hub' || fault?.code === 'http-503') recover()
  }, [returns])
}
