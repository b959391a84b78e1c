import { type ReactNode, useState } from 'react'
import type { MachineView } from '../../dsh/web/protocol.ts'
import { live } from '../live.ts'
import { t } from '../text/translate.ts'
import { ChevronDownIcon } from '../ui/icons.ts'
import { LinkDot } from '../ui/status.tsx'

/** The machine that the user chose, else the default one, else the first. */
export function useChosenMachine(): [MachineView | undefined, (id: string) => void] {
  const { machines } = live.use()
  const [chosenId, choose] = useState<string>()
  const machine =
    machines.find(({ id }) => id === chosenId) ??
    machines.find(({ isDefault }) => isDefault) ??
    machines[0]
  return [machine, choose]
}

interface Props {
  machine: MachineView
  onChoose: (id: string) => void
}

export function MachineSelect({ machine, onChoose }: Props): ReactNode {
  const { machines } = live.use()
  return (
    <label className="fh-field">
      <span className="fh-label">{t('picker.machine')}</span>
      <span className="fh-select">
        <LinkDot state={machine.state} />
        <select
          aria-label={t('picker.machine')}
          value={machine.id}
          onChange={(event) => onChoose(event.target.value)}
        >
          {machines.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        <ChevronDownIcon />
      </span>
    </label>
  )
}
