import { Button, Input, StateDot } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useRef, useState } from 'react'
import { COMMAND_SECONDS, type MachineView } from '../../dsh/web/protocol.ts'
import type { ExecResult } from '../../exec/results.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { submits } from '../ui/fields.tsx'
import { Output } from '../ui/output.tsx'
import { useAction } from '../ui/requests.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'
import { expected } from './expected.ts'

export function CommandBox({ machine: { id, name } }: { machine: MachineView }): ReactNode {
  const [command, setCommand] = useState('')
  const [result, setResult] = useState<ExecResult>()
  const [isStopping, setStopping] = useState(false)
  const runId = useRef('')
  const action = useAction()
  const run = (): void =>
    action.run(async (signal) => {
      setResult(undefined)
      setStopping(false)
      expected.set(id)
      runId.current = String(Math.random())
      setResult(await call('run', { id, command, runId: runId.current }, signal))
    })
  const stop = (): void => {
    setStopping(true)
    // The run itself then answers with the output so far, or reports that dsh has gone.
    call('stopRun', { runId: runId.current }).catch(() => setStopping(false))
  }

  return (
    <form className="fh-stack fh-tight" onSubmit={submits(action.busy ? stop : run)}>
      <div className="fh-row">
        <Input
          className="fh-input fh-code fh-grow"
          aria-label={t('command.label', { name })}
          placeholder="uname -a"
          autoFocus
          spellCheck={false}
          value={command}
          onChange={(event) => setCommand(event.target.value)}
        />
        <Button size="sm" variant="primary" type="submit">
          {t(action.busy ? 'command.stop' : 'command.run')}
        </Button>
      </div>
      {action.busy && <Waiting text={t(isStopping ? 'command.stopping' : 'command.running')} />}
      <FaultNote fault={action.fault} />
      {result ? (
        <Result result={result} machine={name} />
      ) : (
        <p className="fh-hint">{t('command.hint', { seconds: COMMAND_SECONDS })}</p>
      )}
    </form>
  )
}

function Result({ result, machine }: { result: ExecResult; machine: string }): ReactNode {
  const { stdout, stderr, fault } = result
  const [dot, ending] = endingOf(result)
  return (
    <>
      {stdout && <Output label={t('command.stdout')} text={stdout} />}
      {stderr && (
        <>
          <p className="fh-label">{t('command.stderr')}</p>
          <Output label={t('command.stderr')} text={stderr} />
        </>
      )}
      {fault ? (
        <FaultNote fault={{ ...fault, values: { ...fault.values, machine } }} />
      ) : (
        <p className="fh-state" role="status">
          <StateDot state={dot} />
          {ending}
          {!stdout && !stderr && ` · ${t('command.noOutput')}`}
        </p>
      )}
      {result.truncated && <p className="fh-hint">{t('command.truncated')}</p>}
    </>
  )
}

/** A command that we ended may still exit with 0, so our own doing comes first. */
function endingOf(result: ExecResult): ['done' | 'warning' | 'error', string] {
  const { exitCode, signal } = result
  if (result.skipped) return ['warning', t('command.notRun')]
  if (result.timedOut) return ['error', t('command.timedOut', { seconds: COMMAND_SECONDS })]
  if (result.interrupted) return ['warning', t('command.stopped')]
  if (exitCode === null) return ['error', t('command.signal', { signal: signal ?? '?' })]
  if (exitCode === 0) return ['done', t('command.done')]
  return ['error', t('command.exitCode', { code: exitCode })]
}
