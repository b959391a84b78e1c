import { type ReactNode, useEffect, useState } from 'react'
import type { MachineView } from '../../dsh/web/protocol.ts'
import { live } from '../live.ts'
import { t } from '../text/translate.ts'
import { Select } from '../ui/fields.tsx'
import { LinkDot } from '../ui/status.tsx'
import { type Sightings, shownState } from './sightings.ts'

export interface MachineChoice {
  machine: MachineView | undefined
  sightings: Sightings
  choose: (id: string) => void
}

/** The machine that the user chose; else the default one or the first, unless it is offline. */
export function useMachineChoice(sightings: Sightings): MachineChoice {
  const { machines } = live.use()
  const [chosenId, choose] = useState<string>()
  const preferred = [...machines.filter(({ isDefault }) => isDefault), ...machines]
  const machine =
    machines.find(({ id }) => id === chosenId) ??
    preferred.find((one) => shownState(one, sightings) !== 'offline') ??
    preferred[0]
  // A machine that is in use must not be swapped for one that comes online.
  const inUse = machine?.state === 'connected' ? machine.id : undefined
  useEffect(() => {
    if (inUse) choose(inUse)
  }, [inUse])
  return { machine, sightings, choose }
}

export function MachineSelect({ machine, sightings, choose }: MachineChoice): ReactNode {
  const { machines } = live.use()
  if (!machine) return null
  const label = (one: MachineView): string => {
    const state = shownState(one, sightings)
    const isDown = state === 'offline' || state === 'failed'
    return isDown ? `${one.name} · ${t(`state.${state}`)}` : one.name
  }
  return (
    <Select
      label={t('picker.machine')}
      icon={<LinkDot state={shownState(machine, sightings)} />}
      value={machine.id}
      options={machines.map((one) => [one.id, label(one)])}
      onChoose={choose}
    />
  )
}
