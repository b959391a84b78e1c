// Plays the table through one dsh per permission mode.
import { randomUUID } from 'node:crypto'
import { dirname, join } from 'node:path'
import { Machines } from '../../../src/machines/registry.ts'
import { quote } from '../../support/basics.ts'
import { afterScript, createDsh, DSH_BIN, modelEnvironment } from '../../support/dsh.ts'
import { startMachine, type TestMachine } from '../../support/machine.ts'
import { ScriptedModel, type Script } from '../../support/model.ts'
import type { Remote } from '../../support/remotes.ts'
import { play, type Case, type Transcript } from './case.ts'
import { COMMANDS } from './commands.ts'
import { EDITOR } from './editor.ts'
import { PERMISSIONS } from './permissions.ts'
import { READING } from './reading.ts'
import { SEARCHING } from './searching.ts'
import { WRITING } from './writing.ts'

export const TABLE = [READING, WRITING, EDITOR, COMMANDS, SEARCHING, PERMISSIONS].flat()

export type Transcripts = Map<Case, Transcript>

/** Stock dsh runs on a twin of the remote, as the same user, so paths need no translating. */
export async function playLocally(cases: Case[]): Promise<Transcripts> {
  const node = dirname(dirname(process.execPath))
  const machine = await startMachine({ share: node.startsWith('/usr') ? {} : { [node]: node } })
  const model = await ScriptedModel.start()
  try {
    return await playAll(cases, machine, { isStock: true }, async (script, env) => {
      const prompt = randomUUID()
      const played = model.on(prompt, script)
      const command = [process.execPath, DSH_BIN, '--profile', 'headless', prompt].map(quote)
      const options = { env: { ...modelEnvironment(model), ...env } }
      await afterScript(played, await machine.exec(command.join(' '), options))
    })
  } finally {
    await machine.stop()
  }
}

export async function playRemotely({ options, settings }: Remote, cases: Case[]) {
  const machine = await startMachine(options)
  const dsh = await createDsh({ machines: [machine] })
  if (settings)
    await new Machines(join(dsh.dshHome, 'farhand')).add(machine.name, {
      login: machine.name,
      ...settings,
    })
  const workspace = `${machine.name}:${machine.workspace}`
  const transcripts = await playAll(cases, machine, { isStock: false }, (script, env) =>
    dsh.headless(script, { workspace, env }),
  )
  return { machine, dsh, transcripts }
}

async function playAll(
  cases: Case[],
  machine: TestMachine,
  { isStock }: { isStock: boolean },
  headless: (script: Script, env: Record<string, string>) => Promise<unknown>,
): Promise<Transcripts> {
  const transcripts: Transcripts = new Map()
  for (const [mode, rows] of Map.groupBy(cases, (row) => row.mode ?? 'workspace-write')) {
    const script: Script = async (agent) => {
      for (const row of rows) {
        transcripts.set(row, await play(row, agent, machine, isStock))
      }
    }
    await headless(script, { DSH_PERMISSION_MODE: mode })
  }
  return transcripts
}
