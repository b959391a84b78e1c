/** Invitations, and the requests that come of them. */
import type { JoinLines } from '../../../fleet/join-scripts.ts'
import type { InviteView } from '../../../fleet/overview.ts'
import { button, element, find, setText, showList } from './dom.ts'
import { act, announce, call, onSubmit, type PanelState } from './hub.ts'
import { t } from './text.ts'

const COPIED_MS = 2000

/** The hub keeps only a hash of each token, so a line lasts as long as this page. */
const linesById = new Map<string, JoinLines>()
let justMade: string | undefined

export function startJoining(): void {
  onSubmit('#invite-form', async (fields) => {
    const made = await call('invite', { ...fields, preApproved: 'preApproved' in fields })
    linesById.set(made.id, made.lines)
    justMade = made.id
  })
  onSubmit('#approve-form', async (fields) => {
    announce(t('approvedNews', (await call('approve', fields)).name))
  })
}

export function showJoining({ relays, invites, requests, now }: PanelState): void {
  find('#invites').hidden = relays.length === 0
  find('#requests').hidden = requests.length === 0
  const keyOf = ({ id }: InviteView): string => `${id} ${linesById.has(id)}`
  const countDown = (row: HTMLElement, { expiresAt }: InviteView): void =>
    setText(row.querySelector('time') ?? row, clock(expiresAt - now))
  showList(find('#invite-list'), invites.toReversed(), keyOf, inviteRow, countDown)
  showList(find('#request-list'), requests, keyOf, requestRow, countDown)
  if (invites.some(({ id }) => id === justMade)) {
    find('#invite-list .line button').focus()
    justMade = undefined
  }
}

function inviteRow(invite: InviteView): HTMLElement {
  const lines = linesById.get(invite.id)
  const fold = (title: string, line: string): HTMLElement =>
    element('details', '', element('summary', '', title), copyable(line))
  return element(
    'li',
    '',
    element(
      'div',
      'row',
      element('strong', '', invite.name ?? t('invitation', invite.id)),
      countdown(),
      invite.preApproved && element('span', 'bad', t('preApproved')),
      button(t('withdraw'), '', () => act(() => call('deny', { id: invite.id }))),
    ),
    lines && element('p', 'hint', t('runLine')),
    lines && copyable(lines.posix),
    lines?.short && fold(t('shortLine'), lines.short),
    lines && fold(t('windows'), lines.windows),
  )
}

function requestRow({ id, request }: InviteView): HTMLElement {
  const row = element(
    'div',
    'row',
    element('strong', '', `${request?.user}@${request?.hostname}`),
    element('span', '', request?.os),
    countdown(),
    button(t('deny'), 'danger', () => act(() => call('deny', { id }))),
  )
  return element('li', '', row)
}

function copyable(line: string): HTMLElement {
  const copy = button(t('copy'), '', async () => {
    await navigator.clipboard.writeText(line)
    setText(copy, t('copied'))
    setTimeout(() => setText(copy, t('copy')), COPIED_MS)
  })
  return element('div', 'line', element('code', '', line), copy)
}

function countdown(): HTMLElement {
  const time = element('time', '')
  time.ariaLive = 'off'
  return element('span', 'hint', `${t('expiresIn')} `, time)
}

function clock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000))
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor)
  const padded = parts.map((part) => String(part).padStart(2, '0'))
  return padded.slice(parts[0] === 0 ? 1 : 0).join(':')
}
