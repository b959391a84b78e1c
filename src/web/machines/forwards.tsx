import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import {
  DEFAULT_PROXY_PORT,
  destinationText,
  type ForwardStatus,
  type Route,
  urlOf,
} from '../../forwards/route.ts'
import { call } from '../api.ts'
import { live } from '../live.ts'
import { t } from '../text/translate.ts'
import { Checkbox, Field, Select, submits } from '../ui/fields.tsx'
import { useAction, useLoaded } from '../ui/requests.ts'
import { FaultNote, LinkDot, Sentence, Waiting } from '../ui/status.tsx'
import { connect, expected } from './expected.ts'
import { MachineSelect, useMachineChoice } from './select.tsx'
import type { Sightings } from './sightings.ts'

const KINDS = ['local', 'reverse', 'proxy'] as const
const DOTS = {
  open: 'connected',
  waiting: 'reconnecting',
  disconnected: 'idle',
  saved: 'idle',
} as const

export function Forwards({ sightings }: { sightings: Sightings }): ReactNode {
  const { forwards } = live.use()
  return (
    <section className="fh-stack fh-forwards" aria-label={t('forwards.title')}>
      <h2 className="fh-title">{t('forwards.title')}</h2>
      {forwards.map((forward) => (
        <ForwardRow key={forward.key} forward={forward} />
      ))}
      <ForwardForm sightings={sightings} />
    </section>
  )
}

function ForwardForm({ sightings }: { sightings: Sightings }): ReactNode {
  const choice = useMachineChoice(sightings)
  const [kind, setKind] = useState<Route['kind']>('local')
  const [there, setThere] = useState('')
  const [here, setHere] = useState('')
  const [save, setSave] = useState(false)
  const action = useAction()
  const id = choice.machine?.id ?? ''
  const { value: adoptable = 0 } = useLoaded(
    (signal) => call('countAdoptable', { id }, signal),
    [id],
  )
  const start = (work: () => Promise<void>): void =>
    action.run(async () => {
      expected.set(id)
      await work()
      setThere('')
      setHere('')
    })

  return (
    <form
      className="fh-stack"
      onSubmit={submits(() => start(() => call('openForward', { id, kind, there, here, save })))}
    >
      <div className="fh-row fh-fields">
        <MachineSelect {...choice} />
        <Select
          label={t('forwards.kind')}
          value={kind}
          options={KINDS.map((one) => [one, t(`forwards.kind.${one}`)])}
          onChoose={setKind}
        />
      </div>
      <p className="fh-hint">{t(`forwards.hint.${kind}`)}</p>
      <div className="fh-row fh-fields">
        <Field
          label={t('forwards.there')}
          placeholder={kind === 'proxy' ? String(DEFAULT_PROXY_PORT) : '3000'}
          value={there}
          onText={setThere}
        />
        {kind !== 'proxy' && (
          <Field
            label={t('forwards.here')}
            placeholder={t(kind === 'local' ? 'forwards.automatic' : 'forwards.same')}
            value={here}
            onText={setHere}
          />
        )}
        <Button variant="outline" className="fh-beside" type="submit" disabled={action.busy}>
          {t('forwards.open')}
        </Button>
      </div>
      <div className="fh-row fh-wrap">
        <Checkbox label={t('forwards.save')} checked={save} onToggle={setSave} />
        {adoptable > 0 && (
          <Button
            size="sm"
            variant="outline"
            onClick={() => start(() => call('adoptForwards', { id, save }))}
          >
            {t('forwards.adopt', { count: adoptable })}
          </Button>
        )}
      </div>
      {action.busy && <Waiting text={t('working')} />}
      <FaultNote fault={action.fault} />
    </form>
  )
}

function ForwardRow({ forward }: { forward: ForwardStatus }): ReactNode {
  const action = useAction()
  const { key, machineId, state, settingsFile } = forward
  const resume = async (): Promise<void> => {
    await connect(machineId)
    await call('resumeForward', { key })
  }
  return (
    <div className="fh-card fh-forward">
      <div className="fh-row fh-wrap">
        <span className="fh-route">
          <Ends forward={forward} />
        </span>
        {forward.saved && <span className="fh-tag">{t('forwards.saved')}</span>}
        <span className="fh-state">
          <LinkDot state={DOTS[state]} />
          {t(`forwards.state.${state}`)}
        </span>
        {DOTS[state] === 'idle' && (
          <Button size="sm" onClick={() => action.run(resume)}>
            {t('card.connect')}
          </Button>
        )}
        <Button size="sm" onClick={() => action.run(() => call('closeForward', { key }))}>
          {t('forwards.close')}
        </Button>
      </div>
      {settingsFile && (
        <p className="fh-hint">
          <Sentence text={t('forwards.usage', { file: settingsFile })} />
        </p>
      )}
      <FaultNote fault={action.fault ?? forward.fault} />
    </div>
  )
}

function Ends({ forward: { machine, route } }: { forward: ForwardStatus }): ReactNode {
  if (route.kind === 'proxy') return t('forwards.ends.proxy', { from: `${machine}:${route.port}` })
  const to = destinationText(route.to)
  if (route.kind === 'reverse') {
    return t('forwards.ends.reverse', { from: `${machine}:${route.port}`, to })
  }
  return (
    <>
      <a href={urlOf(route)} target="_blank" rel="noreferrer">
        127.0.0.1:{route.port}
      </a>
      {` → ${machine}:${to}`}
    </>
  )
}
