// The machine form's boxes, and what testing and saving do with them.
import { useRef, useState } from 'react'
import {
  BLANK_DRAFT,
  type Draft,
  type SavedDraft,
  TRIAL,
  type Trial,
} from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { type Action, useAction } from '../ui/requests.ts'
import { expected } from './expected.ts'

type TextBox = Exclude<keyof Draft, 'id' | 'confinement' | 'forgetSecrets'>

/** A test still holds after a change to one of these. */
const UNTESTED_BOXES = ['name', 'tags', 'writable', 'passEnv', 'confinement']

export interface Form {
  draft: Draft
  trial: Trial | undefined
  testing: Action
  saving: Action
  change: (changes: Partial<Draft>) => void
  box: (name: TextBox) => { label: string; value: string; onText: (text: string) => void }
  spread: () => Promise<void>
  test: () => void
  save: () => void
}

export function useMachineForm(saved: SavedDraft | undefined, onSaved: (id: string) => void): Form {
  const opened = saved?.draft ?? BLANK_DRAFT
  const [draft, setDraft] = useState(opened)
  const [trial, setTrial] = useState<Trial>()
  /** The last test of this login, whose secrets the hub still has. */
  const trialId = useRef('')
  const testing = useAction()
  const saving = useAction()

  const change = (changes: Partial<Draft>): void => {
    setDraft((current) => ({ ...current, ...changes }))
    saving.cancel()
    if (testing.fault) testing.cancel()
    const tested = Object.keys(changes).filter((box) => !UNTESTED_BOXES.includes(box))
    if (tested.length === 0) return
    if (tested.some((box) => box !== 'enter')) trialId.current = ''
    setTrial(undefined)
    testing.cancel()
  }
  /** Only shows what the hub will make of the host box anyway; the test reports any fault. */
  const spread = async (): Promise<void> => {
    const typed = { ...draft, password: '' }
    const result = await call('spread', typed).catch(() => typed)
    setDraft((current) => {
      const untouched = Object.entries(result).filter(
        ([box]) => box !== 'password' && current[box as keyof Draft] === typed[box as keyof Draft],
      )
      return current.host === typed.host
        ? { ...current, ...Object.fromEntries(untouched) }
        : current
    })
  }
  const test = (): void => {
    setTrial(undefined)
    saving.cancel()
    void spread()
    expected.set(TRIAL)
    testing.run(async (signal) => {
      const result = await call('test', { opened, draft, trialId: trialId.current }, signal)
      trialId.current = result.id
      setTrial(result)
      if (result.lostSecret) setDraft((current) => ({ ...current, password: '' }))
    })
  }
  const save = (): void =>
    saving.run(async () => {
      const id = await call('save', { opened, draft, trialId: trialId.current })
      if (trial?.unattended) await call('connect', { id })
      onSaved(id)
    })
  const box: Form['box'] = (name) => ({
    label: t(`form.${name}`),
    value: draft[name],
    onText: (text) => change({ [name]: text }),
  })
  return { draft, trial, testing, saving, change, box, spread, test, save }
}
