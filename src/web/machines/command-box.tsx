import { Button, Input, TerminalBlock } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { CommandResult, MachineView } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import { t } from '../text/translate.ts'
import { submits } from '../ui/fields.tsx'
import { useAction } from '../ui/requests.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'

export function CommandBox({ machine }: { machine: MachineView }): ReactNode {
  const [command, setCommand] = useState('')
  const [result, setResult] = useState<CommandResult & { command: string }>()
  const action = useAction()
  const run = (): void =>
    action.run(async (signal) => {
      setResult(undefined)
      setResult({ command, ...(await call('run', { id: machine.id, command }, signal)) })
    })
  const labels = {
    signal: (signal: string) => t('command.signal', { signal }),
    exitCode: (code: number) => t('command.exitCode', { code }),
    failed: t('command.failed'),
    done: t('command.done'),
    noOutput: t('command.noOutput'),
    copy: t('copy'),
    copied: t('copied'),
    // Later versions of dsh need these two.
    commandLine: () => t('command.label', { name: machine.name }),
    noExitCode: t('command.failed'),
  }

  return (
    <form className="fh-stack fh-tight" onSubmit={submits(action.busy ? action.cancel : run)}>
      <div className="fh-row">
        <Input
          className="fh-input fh-code fh-grow"
          aria-label={t('command.label', { name: machine.name })}
          placeholder="uname -a"
          autoFocus
          required={!action.busy}
          spellCheck={false}
          value={command}
          onChange={(event) => setCommand(event.target.value)}
        />
        <Button size="sm" variant="primary" type="submit">
          {t(action.busy ? 'command.stop' : 'command.run')}
        </Button>
      </div>
      {action.busy && <Waiting text={t('command.running')} />}
      <FaultNote fault={action.fault} />
      {result && (
        <TerminalBlock
          className="fh-output"
          command={result.command}
          output={result.output}
          exitCode={result.exitCode}
          signal={result.signal}
          maxLines={Infinity}
          labels={labels}
        />
      )}
      <p className="fh-hint">{t(result?.truncated ? 'command.truncated' : 'command.hint')}</p>
    </form>
  )
}
