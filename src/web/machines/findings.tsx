import { StateDot } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useEffect, useRef } from 'react'
import type { Finding } from '../../world/doctor.ts'
import { CHINESE_FINDINGS } from '../text/findings-zh.ts'
import { language, t } from '../text/translate.ts'
import { Sentence } from '../ui/status.tsx'

const DOTS = { ok: 'done', warning: 'warning', error: 'error' } as const

/** What the doctor found on a machine that let us in. */
export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const report = useRef<HTMLDivElement>(null)
  useEffect(() => {
    // On a short screen the report pushes the form's buttons out of sight.
    report.current?.closest('.fh-dialog')?.scrollTo({ top: Number.MAX_SAFE_INTEGER })
  }, [])
  return (
    <div ref={report} className="fh-stack fh-tight" role="status">
      <p className="fh-label">{t('form.passed')}</p>
      <ul className="fh-findings">
        {findings.map((finding, index) => {
          const [text, fix] = wording(finding)
          return (
            <li key={index}>
              <StateDot state={DOTS[finding.level]} />
              <span className="fh-label">{t(`topic.${finding.topic}`)}</span>
              <div>
                <Sentence text={text} />
                {fix && (
                  <p className="fh-hint">
                    <Sentence text={fix} />
                  </p>
                )}
              </div>
            </li>
          )
        })}
      </ul>
    </div>
  )
}

function wording({ id, text, fix, gist }: Finding): [text: string, fix?: string | undefined] {
  if (language() === 'en') return [text, fix]
  return CHINESE_FINDINGS[id] ?? [gist ?? text, fix]
}
