// The README's first run, word for word: shared by the demo and the installation tests.
import { join } from 'node:path'
import { mustRun, tempFolder } from './basics.ts'
import type { Script } from './model.ts'
import { buildPackage } from './plugin.ts'

export const PATCH_NAME = 'workspace-on-machine.patch.yml'
export const SELFTEST_FILE = '/tmp/selftest.txt'
export const SELFTEST_TEXT = 'MERGED-WORLD-OK'
export const SELFTEST_PROMPT = `run 'uname -n' and write ${SELFTEST_TEXT} to ${SELFTEST_FILE}`

export function selftestCommands(source: string, workspace: string): string[] {
  return [
    `dsh plugin --profile headless add ${source}`,
    `cp "\${DSH_HOME:-$HOME/.dsh}/profiles/headless/node_modules/dsh-farhand/patches/${PATCH_NAME}" .`,
    `FARHAND_WORKSPACE=${workspace} dsh --profile headless --patch ./${PATCH_NAME} "${SELFTEST_PROMPT}"`,
  ]
}

/** The two steps that the prompt asks for. */
export const selftestScript: Script = async (agent) => {
  const hostname = await agent.bash('uname -n')
  await agent.call('write', { file_path: SELFTEST_FILE, content: SELFTEST_TEXT })
  return `uname -n printed: ${hostname.trim()}`
}

/** A tarball of today's source, made by `npm pack`. */
export async function packTarball(): Promise<string> {
  const folder = tempFolder('pack')
  await buildPackage(folder)
  const { stdout } = await mustRun(['npm', 'pack', '--silent'], { cwd: folder })
  return join(folder, stdout.trim())
}
