// The README's first run, on a throwaway hub and a throwaway remote.
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { hostname } from 'node:os'
import { run } from '../test/support/basics.ts'
import { createDsh } from '../test/support/dsh.ts'
import { startLoopbackSshd } from '../test/support/loopback.ts'
import { startMachine } from '../test/support/machine.ts'
import { canIsolate } from '../test/support/needs.ts'
import * as selftest from '../test/support/selftest.ts'

const { SELFTEST_FILE, SELFTEST_TEXT } = selftest
const readOnHub = (): string | undefined =>
  existsSync(SELFTEST_FILE) ? readFileSync(SELFTEST_FILE, 'utf8') : undefined

const onHubBefore = readOnHub()
if (!canIsolate && onHubBefore !== undefined) {
  console.error(`The demo would overwrite ${SELFTEST_FILE}. Move it away and try again.`)
  process.exit(1)
}

const remote = canIsolate ? await startMachine() : await startLoopbackSshd('devbox')
const dsh = await createDsh({ machines: [remote], plugin: false })
console.log(
  canIsolate
    ? `The remote, devbox, is a real sshd with its own hostname and files. The hub is ${hostname()}.`
    : 'The remote, devbox, is a private sshd on this very machine: separate files need Linux and root.',
)
await chooseModel()

try {
  const tarball = await selftest.packTarball()
  let answer = ''
  for (const command of selftest.selftestCommands(tarball, `devbox:${remote.workspace}`)) {
    answer = await show(command)
  }
  const name = canIsolate ? remote.name : hostname()
  if (!answer.includes(name)) throw new Error(`The answer does not name the remote, ${name}.`)
  const onRemote = await show(`ssh devbox cat ${SELFTEST_FILE}`)
  if (!onRemote.includes(SELFTEST_TEXT)) throw new Error('The file on the remote is wrong.')
  if (canIsolate) await showHubUntouched()
  else console.log('\nOK: the file was written over ssh. This remote shares its disk with the hub.')
} catch (error) {
  console.error(`\nThe demo failed. ${(error as Error).message}`)
  process.exitCode = 1
} finally {
  await remote.stop()
  if (!canIsolate) rmSync(SELFTEST_FILE, { force: true })
}

async function chooseModel(): Promise<void> {
  if (!process.env.DEEPSEEK_API_KEY) {
    console.log('The model is scripted. Set DEEPSEEK_API_KEY to use the real one.')
    void dsh.model.on(selftest.SELFTEST_PROMPT, selftest.selftestScript)
    if (process.platform !== 'linux' || (await canSandbox())) return
    console.log('This system allows no sandbox, so the two scripted steps get full access.')
    dsh.env.DSH_PERMISSION_MODE = 'danger-full-access'
    return
  }
  console.log('The model is the real one, since DEEPSEEK_API_KEY is set.')
  for (const name of ['DEEPSEEK_API_KEY', 'DEEPSEEK_BASE_URL', 'DEEPSEEK_SEARCH_BASE_URL']) {
    const value = process.env[name]
    if (value) dsh.env[name] = value
    else delete dsh.env[name]
  }
}

async function canSandbox(): Promise<boolean> {
  return (await dsh.run(['ssh', 'devbox', 'bwrap --ro-bind / / true'])).code === 0
}

async function show(command: string): Promise<string> {
  console.log(`\n$ ${command}`)
  const { code, stdout, stderr } = await dsh.run(['sh', '-c', command])
  const output = (stdout + stderr).trimEnd()
  if (output) console.log(output)
  if (code !== 0) throw new Error(`That command ended with ${code}.`)
  return stdout
}

async function showHubUntouched(): Promise<void> {
  const { stdout, stderr } = await run(['cat', SELFTEST_FILE])
  console.log(`\n$ cat ${SELFTEST_FILE}\n${(stdout + stderr).trimEnd()}`)
  if (readOnHub() !== onHubBefore) throw new Error('The file was written on the hub.')
  const hub = onHubBefore === undefined ? 'not on the hub' : "the hub's older one is unchanged"
  console.log(`\nOK: the file is on the remote, and ${hub}.`)
}
