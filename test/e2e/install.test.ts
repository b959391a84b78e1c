// The README's commands, outside the checkout, with the real `dsh plugin add`.
import assert from 'node:assert/strict'
import { cpSync, existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { CHECKOUT, mustRun, tempFolder } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import { needs } from '../support/needs.ts'
import { buildPackage } from '../support/plugin.ts'

const PATCH_NAME = 'workspace-on-machine.patch.yml'
const [FILE, TEXT] = ['/tmp/selftest.txt', 'MERGED-WORLD-OK']
const PROMPT = `run 'uname -n' and write ${TEXT} to ${FILE}`

const commandsFor = (source: string) => [
  `dsh plugin --profile headless add ${source}`,
  `cp "\${DSH_HOME:-$HOME/.dsh}/profiles/headless/node_modules/dsh-farhand/patches/${PATCH_NAME}" .`,
  `FARHAND_WORKSPACE=devbox:/srv/app dsh --profile headless --patch ./${PATCH_NAME} "${PROMPT}"`,
]

async function tarball(): Promise<string> {
  const cwd = tempFolder('pack')
  await buildPackage(cwd)
  return join(cwd, (await mustRun(['npm', 'pack', '--silent'], { cwd })).stdout.trim())
}

async function gitUrl(): Promise<string> {
  const cwd = tempFolder('git')
  await buildPackage(cwd)
  for (const name of ['package-lock.json', '.gitignore', '.gitattributes']) {
    cpSync(join(CHECKOUT, name), join(cwd, name))
  }
  const git = ['git', '-c', 'user.name=test', '-c', 'user.email=test@localhost']
  await mustRun([...git, 'init'], { cwd })
  await mustRun([...git, 'add', '.'], { cwd })
  await mustRun([...git, 'commit', '--no-gpg-sign', '-m', 'A release'], { cwd })
  return `git+file://${cwd}`
}

for (const [name, source] of Object.entries({ tarball, 'git URL': gitUrl })) {
  test(`installed from a ${name}, it works on the remote`, needs('root', 'git'), async (t) => {
    const machine = await startMachine()
    t.after(() => machine.stop())
    const dsh = await createDsh({ machines: [machine], plugin: false })
    const wasOnHub = existsSync(FILE)
    void dsh.model.on(PROMPT, async (agent) => {
      await agent.call('write', { file_path: FILE, content: TEXT })
      return `uname -n printed: ${await agent.bash('uname -n')}`
    })

    const commands = commandsFor(await source())
    const { code, stdout, stderr } = await dsh.run(['sh', '-ec', commands.join('\n')])

    assert.equal(code, 0, stdout + stderr)
    assert.match(stdout, /uname -n printed: devbox/)
    assert.equal(await machine.read(FILE), TEXT)
    assert.equal(existsSync(FILE), wasOnHub)
    assert.deepEqual(readdirSync(dsh.cwd), [PATCH_NAME])
    await machine.assertClean(/selftest/)

    const modules = join(dsh.dshHome, 'profiles/headless/node_modules')
    const installed = readdirSync(modules).filter((entry) => !entry.startsWith('.'))
    assert.deepEqual(installed, ['dsh-farhand'], 'it brings no dependency')
    const help = await dsh.run([join(modules, '.bin/farhand'), '--help'])
    assert.match(help.stdout, /doctor/)
  })
}
