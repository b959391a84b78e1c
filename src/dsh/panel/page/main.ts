/** The /fleet page. It asks the hub for its state every second while it is in view. */
import type { AuditEntry } from '../../../fleet/audit.ts'
import { element, find, setText, showList } from './dom.ts'
import { call, CHANGED, type PanelState } from './hub.ts'
import { showJoining, startJoining } from './joining.ts'
import { showMachines, startMachines } from './machines.ts'
import { showRelays, startRelays } from './relays.ts'
import { language, t, type TextKey } from './text.ts'

const POLL_MS = 1000

let nextPoll: ReturnType<typeof setTimeout> | undefined
let latestPoll = 0

function translate(): void {
  document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en'
  for (const target of document.querySelectorAll<HTMLElement>('[data-text]')) {
    target.textContent = t(target.dataset['text'] as TextKey)
  }
}

/** Both choices live in the address, where dsh's link puts its own. */
function applyAppearance(): void {
  const query = new URLSearchParams(location.search)
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'
  const theme = query.get('theme') ?? system
  document.documentElement.dataset['theme'] = theme
  find('#theme').onclick = () => {
    history.replaceState(null, '', queryWith('theme', theme === 'dark' ? 'light' : 'dark'))
    applyAppearance()
  }
  find<HTMLAnchorElement>('#language').href = queryWith('lang', language === 'zh' ? 'en' : 'zh')
}

function queryWith(name: string, value: string): string {
  const query = new URLSearchParams(location.search)
  query.set(name, value)
  return `?${query.toString()}`
}

function showGuide({ relays, machines, requests }: PanelState): void {
  const guide = find('#guide')
  const current = relays.length === 0 ? 0 : requests.length === 0 ? 1 : 2
  guide.hidden = machines.length > 0
  for (const [index, step] of [...guide.children].entries()) {
    step.classList.toggle('done', index < current)
    step.ariaCurrent = index === current ? 'step' : null
  }
}

function showAudit({ audit }: PanelState): void {
  const row = ({ at, event, subject }: AuditEntry): HTMLElement =>
    element(
      'tr',
      '',
      element('td', 'hint number', new Date(at).toLocaleString(language)),
      element('td', '', t(event)),
      element('td', '', subject),
    )
  find('#audit').hidden = audit.length === 0
  showList(find('#audit-list'), audit, (entry) => JSON.stringify(entry), row)
}

async function poll(): Promise<void> {
  clearTimeout(nextPoll)
  const number = ++latestPoll
  const state = await call('overview').catch((error: Error) => error)
  if (number !== latestPoll) return
  if (!document.hidden) nextPoll = setTimeout(() => void poll(), POLL_MS)
  setText(find('#trouble'), state instanceof Error ? state.message : '')
  if (state instanceof Error) return
  find('main').hidden = false
  document.title = `${state.requests.length > 0 ? `(${state.requests.length}) ` : ''}${t('title')}`
  for (const show of [showGuide, showJoining, showMachines, showRelays, showAudit]) show(state)
}

translate()
applyAppearance()
startJoining()
startMachines()
startRelays()
for (const event of [CHANGED, 'visibilitychange']) {
  document.addEventListener(event, () => void poll())
}
void poll()
