import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { after, test } from 'node:test'
import { quote, waitFor } from '../support/basics.ts'
import { afterScript, createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import type { Script } from '../support/model.ts'

const machine = await startMachine({ files: { '~/data/kept': '' } })
after(() => machine.stop())
const bare = await startMachine({ name: 'bare', hide: ['bwrap', 'perl'] })
after(() => bare.stop())
const dsh = await createDsh({ machines: [machine, bare] })
await dsh.install('headless')
const argv = [process.execPath, await dsh.farhandBin(), 'run', 'devbox:/srv/app', 'The task']
const RUN = argv.map(quote).join(' ')

/** Runs a line of sh that holds `RUN`, which must play the script and succeed. */
async function play(line: string, script: Script) {
  const outcome = await afterScript(
    dsh.model.on('The task', script),
    await dsh.run(['sh', '-c', line]),
  )
  assert.equal(outcome.code, 0, outcome.stderr)
  return outcome
}

test('piped text reaches the model with the task, however late it begins', async () => {
  const late = `until grep -q Waiting err; do sleep 0.1; done; printf '\\357\\273\\277错误 {{cwd}}\\n'`
  await play(`: >err; { ${late}; } | ${RUN} 2>err`, (agent) => {
    assert.match(agent.context, /The task[^]*<stdin>\n错误 \{\{cwd\}\}\n<\/stdin>/)
  })
})

test('a pipe that nobody writes to delays the task, but does not hang it', async () => {
  const played = dsh.model.on('The task', (agent) => assert.doesNotMatch(agent.context, /<stdin>/))
  const child = spawn(argv[0], argv.slice(1), { cwd: dsh.cwd, env: dsh.env })
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')])
  await played
  assert.match(stderr, /No input came within 3 s/)
  assert.equal(code, 0)
})

test('too much input, or input that is not text, is refused before the model is asked', async () => {
  const asked = dsh.model.requestCount
  const refusals = { yes: /^farhand: The input is over 1 MiB/, 'head -c 9 /dev/zero': /not UTF-8/ }
  for (const [source, sentence] of Object.entries(refusals)) {
    const { code, stderr } = await dsh.run(['sh', '-c', `${source} | ${RUN}`])
    assert.match(stderr, sentence)
    assert.equal(code, 1)
  }
  assert.equal(dsh.model.requestCount, asked)
})

test("--permission-mode outranks dsh's own default, and -n leaves the input", async () => {
  const line = `echo unread | { DSH_PERMISSION_MODE=danger-full-access ${RUN} -n --permission-mode READ-ONLY; cat; }`
  const { stdout } = await play(line, async (agent) => {
    assert.match(agent.context, /file policy: read-only/)
    assert.match(await agent.bash('touch a'), /access denied/)
  })
  assert.match(stdout, /unread/)
  const misspelt = await dsh.run([...argv, '--permission-mode', 'readonly'])
  assert.match(misspelt.stderr, /"readonly".*read-only/)
  assert.equal(misspelt.code, 1)
})

test('--session-id goes to dsh, and one that lacks it says so and ends', async () => {
  const { code, stderr } = await dsh.run([...argv, '--session-id', 'earlier'], { timeout: 60_000 })
  assert.match(stderr, /unknown option '--session-id'/)
  assert.deepEqual([code, dsh.processes()], [1, []])
})

test('a plugin that is older than the command is pointed out', async (t) => {
  const file = join(dsh.dshHome, 'profiles/headless/node_modules/dsh-farhand/package.json')
  const manifest = readFileSync(file, 'utf8')
  t.after(() => writeFileSync(file, manifest))
  const { version } = JSON.parse(manifest)
  writeFileSync(file, manifest.replace(`"${version}"`, `"${version}-rc.1"`))
  const older = /headless profile is \S+-rc\.1, older than this command .*`farhand setup`/
  assert.match((await play(RUN, () => {})).stderr, older)
})

test('--add-dir opens one more folder, and the model is told', async () => {
  await play(`${RUN} --add-dir '~/data/'`, async (agent) => {
    assert.match(agent.context, /may also write in "~\/data"/)
    assert.match(await agent.bash('touch ~/data/new && echo made; touch ~/no'), /^made[^]*denied/)
  })
})

test('where nothing confines, a terminal is asked once whether the account is the sandbox', async () => {
  const onTerminal = async (address: string, answer?: string): Promise<string> => {
    const played = dsh.model.on('The task', (agent) => agent.bash('echo ran-$((1 + 1))'))
    const line = RUN.replace('devbox:', `${address}:`)
    const child = spawn('script', ['-qec', line, '/dev/null'], { cwd: dsh.cwd, env: dsh.env })
    const closed = once(child, 'close')
    let screen = ''
    child.stdout.on('data', (chunk) => (screen += chunk))
    if (answer !== undefined) {
      await waitFor('the question', () => screen.includes('(yes/no)'), 60_000)
      child.stdin.write(`${answer}\r`)
    }
    await Promise.all([played, closed])
    return screen
  }
  const refused = await onTerminal('bare', 'no')
  assert.match(refused, /bwrap is not installed[^]*farhand set bare confinement=auto/)
  assert.doesNotMatch(refused, /ran-2/)
  assert.doesNotMatch(await onTerminal('bare'), /yes\/no|ran-2/)

  await dsh.farhand(['remove', 'bare'])
  assert.match(await onTerminal('dev@bare', 'Y'), /Saved[^]*ran-2/)
  assert.match(await onTerminal('dev@bare'), /^(?![^]*yes\/no)[^]*ran-2/)
})
