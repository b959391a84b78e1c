import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import { FLEET_LINK } from '../fleet-link.tsx'
import { live } from '../live.ts'
import { t } from '../text/translate.ts'
import { GlobeIcon, PlusIcon } from '../ui/icons.ts'
import { FaultNote } from '../ui/status.tsx'
import { MachineCard } from './card.tsx'
import { MachineFilter } from './filter.tsx'
import { MachineForm } from './form.tsx'
import { Forwards } from './forwards.tsx'
import { useSightings } from './sightings.ts'

const MAX_CARDS = 50

/** Settings → Machines. */
export function MachinesPage(): ReactNode {
  const { machines, fault, revision } = live.use()
  const sightings = useSightings()
  const [filter, setFilter] = useState('')
  const [adding, setAdding] = useState(false)
  const matches = machines.filter(({ name, address, tags }) =>
    [name, address, ...tags.map((tag) => `@${tag}`)]
      .join(' ')
      .toLowerCase()
      .includes(filter.trim().toLowerCase()),
  )

  return (
    <section className="fh-stack fh-machines">
      <h2 className="fh-title">{t('machines.title')}</h2>
      <p className="fh-intro">{t('machines.intro')}</p>
      <FaultNote fault={fault} />
      <MachineFilter machineCount={machines.length} value={filter} onText={setFilter} />
      {revision && machines.length === 0 && <p className="fh-empty">{t('machines.empty')}</p>}
      {matches.slice(0, MAX_CARDS).map((machine) => (
        <MachineCard key={machine.id} machine={machine} sightings={sightings} />
      ))}
      {matches.length > MAX_CARDS && (
        <p className="fh-hint">{t('machines.more', { count: matches.length - MAX_CARDS })}</p>
      )}
      <div className="fh-row fh-wrap">
        <Button className="fh-add" icon={<PlusIcon size={14} />} onClick={() => setAdding(true)}>
          {t('machines.add')}
        </Button>
        <a {...FLEET_LINK} className="fh-add">
          <GlobeIcon />
          {t('machines.enrol')}
        </a>
      </div>
      {machines.length > 0 && <Forwards sightings={sightings} />}
      {adding && <MachineForm onClose={() => setAdding(false)} />}
    </section>
  )
}
