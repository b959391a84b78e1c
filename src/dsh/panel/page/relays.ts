import type { RelayView } from '../../../fleet/overview.ts'
import { button, element, find, showList } from './dom.ts'
import { announce, call, confirmThen, onSubmit, type PanelState } from './hub.ts'
import { showStatus } from './machines.ts'
import { fromHub, t } from './text.ts'

const adder = find<HTMLDetailsElement>('#relay-adder')

export function startRelays(): void {
  onSubmit('#relay-form', async (fields) => {
    const { relay, warnings } = await call('addRelay', fields)
    if (warnings.length > 0) announce(fromHub(warnings.join(' ')), 'bad')
    else announce(t('relayNews', relay.name))
  })
}

export function showRelays({ relays }: PanelState): void {
  const list = find('#relay-list')
  // Open for the first relay, and otherwise left as the user has it.
  if (relays.length === 0) adder.open = true
  else if (relays.length > list.childElementCount) adder.open = false
  showList(list, relays, (relay) => JSON.stringify(relay), relayRow)
}

function relayRow(relay: RelayView): HTMLElement {
  const { name, address, port, machines, problem } = relay
  const status = element('span', '')
  showStatus(status, relay.online)
  const remove = (): void => {
    const question = t('removeQuestion', name)
    const words = { question, consequence: t('removeConsequence'), action: t('remove') }
    confirmThen(words, () => call('removeRelay', { name }))
  }
  return element(
    'li',
    '',
    element(
      'div',
      'row',
      element('strong', '', name),
      element('code', 'hint', `${address}:${port}`),
      status,
      element('span', 'hint', t('relayLoad', machines)),
      machines === 0 && button(t('remove'), 'danger', remove),
    ),
    problem && element('p', 'bad', fromHub(problem)),
    relay.boot === 'none' && element('p', 'bad', t('noBoot')),
    ...relay.revoking.map((machine) => element('p', 'bad', t('revoking', machine))),
  )
}
