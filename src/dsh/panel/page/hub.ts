/** The page's calls to the hub, and how their outcomes are shown. */
import type { Fields, PanelActions } from '../actions.ts'
import { find, setText } from './dom.ts'
import { fromHub, t } from './text.ts'

type Result<Name extends keyof PanelActions> = Awaited<ReturnType<PanelActions[Name]>>
export type PanelState = Result<'overview'>

/** Fired on `document` when the state has changed and should be fetched at once. */
export const CHANGED = 'fleet-changed'

export async function call<Name extends keyof PanelActions>(
  name: Name,
  fields: Fields = {},
): Promise<Result<Name>> {
  const response = await fetch(`/fleet/api/${name}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(fields),
  }).catch(() => undefined)
  if (!response) throw new Error(t('unreachable'))
  const value: unknown = await response.json()
  if (!response.ok) throw new Error(fromHub((value as { error: string }).error))
  return value as Result<Name>
}

/** Also takes the focus, since the control that had it may be about to go. */
export function announce(text: string, tone: 'good' | 'bad' = 'good'): void {
  const news = find('#news')
  news.className = `banner ${tone}`
  news.textContent = text
  // A new relay's check can end when the user is already inviting a machine.
  if (tone === 'bad' || !find('#invites').contains(document.activeElement)) news.focus()
}

export async function act(work: () => Promise<unknown>): Promise<void> {
  await work().catch((error: Error) => announce(error.message, 'bad'))
  document.dispatchEvent(new Event(CHANGED))
}

export function onSubmit(selector: string, work: (fields: Fields) => Promise<void>): void {
  const form = find<HTMLFormElement>(selector)
  const complaint = find(`${selector} .error`)
  async function submit(): Promise<void> {
    form.ariaBusy = 'true'
    for (const outdated of [complaint, find('#news')]) setText(outdated, '')
    try {
      await work(Object.fromEntries(new FormData(form)))
      form.reset()
    } catch (error) {
      setText(complaint, (error as Error).message)
    }
    form.ariaBusy = 'false'
    document.dispatchEvent(new Event(CHANGED))
  }
  form.addEventListener('submit', (event) => {
    event.preventDefault()
    if (form.ariaBusy !== 'true') void submit()
  })
}

export function confirmThen(
  words: { question: string; consequence: string; action: string },
  work: () => Promise<unknown>,
): void {
  const dialog = find<HTMLDialogElement>('dialog')
  setText(find('#question'), words.question)
  setText(find('#consequence'), words.consequence)
  setText(find('#confirm'), words.action)
  find('#cancel').onclick = () => dialog.close()
  find('#confirm').onclick = () => {
    dialog.close()
    void act(work)
  }
  dialog.showModal()
}
