// Which of ssh's questions the person is waiting for. Only those may take the keyboard.
import { call } from '../api.ts'
import { createStore } from '../store.ts'

/** The id of the machine, or of the connection test, that she last asked to log in to. */
export const expected = createStore<string | undefined>(undefined)

export function connect(id: string): Promise<void> {
  expected.set(id)
  return call('connect', { id })
}

/** Once she types something else, a dialog would catch the rest of it. */
export function forgetOnTyping(): () => void {
  const forget = (): void => expected.set(undefined)
  document.addEventListener('input', forget)
  return () => document.removeEventListener('input', forget)
}
