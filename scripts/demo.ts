// `farhand setup` and `farhand selftest`, on a throwaway hub and a throwaway remote.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { createDsh } from '../test/support/dsh.ts'
import { startLoopbackSshd } from '../test/support/loopback.ts'
import { startMachine } from '../test/support/machine.ts'
import { canIsolate } from '../test/support/needs.ts'
import { buildPackage } from '../test/support/plugin.ts'

const remote = canIsolate ? await startMachine() : await startLoopbackSshd('devbox')
const dsh = await createDsh({ machines: [remote], plugin: false })
console.log(
  canIsolate
    ? 'The remote, devbox, is a real sshd with its own hostname and files.'
    : 'The remote, devbox, is a private sshd on this very machine: separate files need Linux and root.',
)

try {
  const folder = join(dsh.folder, 'package')
  await buildPackage(folder)
  symlinkSync(join(folder, 'dist/farhand.js'), join(dsh.bin, 'farhand'))
  await show('farhand setup --profile headless')
  await show('farhand selftest devbox')
  if (process.env.DEEPSEEK_API_KEY) await tryRealModel()
  else console.log('\nSet DEEPSEEK_API_KEY to give the real model a task there too.')
} catch (error) {
  console.error(`\nThe demo failed. ${(error as Error).message}`)
  process.exitCode = 1
} finally {
  await remote.stop()
}

async function tryRealModel(): Promise<void> {
  for (const name of ['DEEPSEEK_API_KEY', 'DEEPSEEK_BASE_URL', 'DEEPSEEK_SEARCH_BASE_URL']) {
    const value = process.env[name]
    if (value) dsh.env[name] = value
    else delete dsh.env[name]
  }
  await show(`farhand run devbox:${remote.workspace} "Run 'uname -n', and say what it prints"`)
}

async function show(command: string): Promise<void> {
  console.log(`\n$ ${command}`)
  const { code, stdout, stderr } = await dsh.run(['sh', '-c', `${command} 2>&1`])
  console.log((stdout + stderr).trimEnd())
  if (code !== 0) throw new Error(`That command ended with ${code}.`)
}
