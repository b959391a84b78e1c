import { StateDot } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useEffect, useRef } from 'react'
import type { Finding } from '../../world/account/finding.ts'
import { isTextKey, t } from '../text/translate.ts'
import { Sentence } from '../ui/status.tsx'
import { CachesButton } from './form-fields.tsx'
import type { Form } from './form-state.ts'
import { SandboxFaults } from './sandbox-question.tsx'

const DOTS = { ok: 'done', warning: 'warning', error: 'error' } as const

/** What the doctor found on a machine that let us in. */
export function Findings({ findings, form }: { findings: Finding[]; form: Form }): ReactNode {
  const report = useRef<HTMLDivElement>(null)
  useEffect(() => {
    // On a short screen the report begins out of sight.
    report.current?.closest('.fh-dialog')?.scrollTo({ top: Number.MAX_SAFE_INTEGER })
  }, [])
  return (
    <div ref={report} className="fh-stack fh-tight" role="status">
      <p className="fh-label">{t('form.passed')}</p>
      <ul className="fh-findings">
        {findings.map(({ id, level, topic, values, text, faults }, index) => {
          const key = `finding.${id}`
          return (
            <li key={index}>
              <StateDot state={DOTS[level]} />
              <span className="fh-label">{t(`topic.${topic}`)}</span>
              <div>
                <Sentence text={isTextKey(key) ? t(key, values) : text} />
                {values['proxy'] && ` (${values['proxy']})`}
                {values['enter'] && <code>{` → ${values['enter']}`}</code>}
                {faults && <SandboxFaults faults={faults} />}
                {id === 'sandbox.ok' && <CachesButton form={form} />}
              </div>
            </li>
          )
        })}
      </ul>
    </div>
  )
}
