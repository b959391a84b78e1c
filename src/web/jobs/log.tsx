import { type ReactNode, useEffect, useState } from 'react'
import type { Fault } from '../../coded-error.ts'
import { LOG_TAIL_BYTES } from '../../dsh/web/protocol.ts'
import { call, faultOf } from '../api.ts'
import { repeatWhileVisible } from '../repeat.ts'
import { t } from '../text/translate.ts'
import { Output } from '../ui/output.tsx'
import { FaultNote, Waiting } from '../ui/status.tsx'
import { LogTail } from './log-tail.ts'

const POLL_MS = 1000

interface Props {
  machineId: string
  name: string
  isConnected: boolean
  isRunning: boolean
}

/** The end of a job's log, which grows as the job prints. Only what is new is fetched. */
export function JobLog({ machineId: id, name, isConnected, isRunning }: Props): ReactNode {
  const [tail] = useState(() => new LogTail(LOG_TAIL_BYTES))
  const [shown, setShown] = useState<{ text?: string | undefined; fault?: Fault }>({})
  useEffect(() => {
    if (!isConnected) return undefined
    const stop = repeatWhileVisible(async (signal) => {
      try {
        const { start, total, base64 } = await call(
          'readJobLog',
          { id, name, from: tail.next },
          signal,
        )
        tail.add(
          start,
          total,
          Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
        )
        setShown({ text: tail.text })
        if (!isRunning && tail.next === total) stop()
      } catch (error) {
        if (!signal.aborted) setShown(({ text }) => ({ text, fault: faultOf(error) }))
      }
      return POLL_MS
    })
    return stop
  }, [id, name, isConnected, isRunning, tail])

  const { text, fault } = shown
  return (
    <>
      {text !== undefined && <Output label={t('jobs.logOf', { name })} text={text} />}
      {text === undefined && !fault && isConnected && <Waiting text={t('loading')} />}
      {tail.isCut && <p className="fh-hint">{t('command.truncated')}</p>}
      <FaultNote fault={isConnected ? fault : undefined} />
    </>
  )
}
