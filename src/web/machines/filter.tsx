import { Input } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import { t } from '../text/translate.ts'
import { SearchIcon } from '../ui/icons.ts'

const FILTER_FROM = 8

interface FilterProps {
  machineCount: number
  value: string
  onText: (text: string) => void
}

/** Shown once there are too many machines to take in at a glance. */
export function MachineFilter({ machineCount, value, onText }: FilterProps): ReactNode {
  if (machineCount < FILTER_FROM && !value) return null
  return (
    <Input
      className="fh-input"
      icon={<SearchIcon />}
      aria-label={t('machines.filter')}
      placeholder={t('machines.filter')}
      value={value}
      onChange={(event) => onText(event.target.value)}
    />
  )
}
