import type { MachineView } from '../../../fleet/overview.ts'
import { button, element, find, setText, showList } from './dom.ts'
import { act, announce, call, confirmThen, type PanelState } from './hub.ts'
import { language, t } from './text.ts'

const FILTER_FROM = 10
const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const
const relativeTime = new Intl.RelativeTimeFormat(language)

const filter = find<HTMLInputElement>('#filter input')
const include = find<HTMLInputElement>('#include')
let shown: PanelState | undefined

export function startMachines(): void {
  filter.addEventListener('input', () => shown && showMachines(shown))
  include.addEventListener('change', () => {
    void act(() => call('include', { included: include.checked }))
  })
}

export function showMachines(state: PanelState): void {
  const { machines, included, now } = (shown = state)
  const online = machines.filter((machine) => machine.online).length
  find('#machines').hidden = machines.length === 0
  find('#filter').hidden = machines.length < FILTER_FROM && filter.value === ''
  setText(find('#machine-count'), t('machineCount', online, machines.length))
  include.checked = included
  const wanted = filter.value.trim().toLowerCase()
  const matching = machines.filter(({ name, user, hostname, os, relay }) =>
    `${name} ${user}@${hostname} ${os} ${relay}`.toLowerCase().includes(wanted),
  )
  const keyOf = ({ id, name, duplicate }: MachineView): string => `${id} ${name} ${duplicate}`
  showList(find('#machine-list'), matching, keyOf, machineRow, (row, machine) => {
    const [, status, latency, , seen] = row.children
    if (!status || !latency || !seen) return
    showStatus(status, machine.online)
    const { roundTripMs, lastSeen } = machine
    setText(latency, roundTripMs === undefined ? '–' : `${Math.max(1, Math.round(roundTripMs))} ms`)
    setText(seen, lastSeen === undefined ? t('never') : ago(now - lastSeen))
  })
}

export function showStatus(target: Element, online: boolean | undefined): void {
  target.className = `status ${online ? 'good' : online === false ? 'bad' : 'hint'}`
  setText(target, t(online ? 'online' : online === false ? 'offline' : 'checking'))
}

function machineRow({ name, user, hostname, os, relay, duplicate }: MachineView): HTMLElement {
  const revoke = button(t('revoke'), 'danger', () => {
    const question = t('revokeQuestion', name)
    confirmThen(
      { question, consequence: t('revokeConsequence'), action: t('revoke') },
      async () => {
        await call('revoke', { name })
        announce(t('revokedNews', name))
      },
    )
  })
  revoke.ariaLabel = `${t('revoke')} ${name}`
  return element(
    'tr',
    '',
    element(
      'td',
      '',
      element('strong', '', name),
      element('div', 'hint', `${user}@${hostname}`),
      duplicate && element('div', 'bad', t('duplicate')),
    ),
    element('td', ''),
    element('td', 'number'),
    element('td', '', os),
    element('td', 'number'),
    element('td', '', relay),
    element('td', '', revoke),
  )
}

function ago(ms: number): string {
  const [unit, size = 1] = UNITS.find(([, unitMs]) => ms >= unitMs) ?? []
  return unit ? relativeTime.format(-Math.floor(ms / size), unit) : t('justNow')
}
