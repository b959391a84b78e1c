// dsh 0.1.0-rc.8 with stand-ins for what later versions add.
import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { findProgram } from '../../support/basics.ts'
import { createDsh } from '../../support/dsh.ts'
import { startMachine } from '../../support/machine.ts'
import type { Agent } from '../../support/model.ts'
import { LATER_PROVIDERS, withPlugin, withStandIn } from '../fixtures.ts'

const machine = await startMachine({
  name: 'devbox',
  programs: { 'remote-shell': '#!/bin/sh\n' },
  files: { 'crlf.txt': 'one\r\ntwo\r\n', 'empty.txt': '', '~/note': 'at home', '~/added/kept': '' },
})
const dsh = await createDsh({ machines: [machine] })

const patchLibrary = join(dsh.dshHome, 'profiles/node_modules/@deepseek-ai/dsh-fs-patch')
mkdirSync(patchLibrary, { recursive: true })
writeFileSync(
  join(patchLibrary, 'index.js'),
  `exports.applyHunks = (before, [[from, to]]) => before.includes(from)
    ? { ok: true, after: before.replace(from, to) }
    : { ok: false, failure: { hunkLineNumber: 3, stage: 'context' } }`,
)

const patch =
  LATER_PROVIDERS +
  withStandIn('services.mjs') +
  withStandIn('loop.mjs') +
  withPlugin('evaluate.mjs')

/** Runs the body of an async function in a tool call. `unattended` calls as a web request does. */
async function evaluate(agent: Agent, body: string): Promise<any> {
  const source = `async (ctx, cwd) => {
    const [fs, agents] = [ctx.get('fs'), ctx.get('agents')]
    const agent = agents.currentInitiator()
    const unattended = (work) => agents.withoutInitiator(work)
    const file = (path) => fs.resolve(path, { cwd })
    try { ${body} } catch (error) { return [error.code, error.message].join(' ') }
  }`
  return JSON.parse(await agent.call('evaluate', { source }))
}

// One remote session serves all the tests that need nothing more.
const [session, finished] = [Promise.withResolvers<Agent>(), Promise.withResolvers<void>()]
const ended = dsh.headless(
  (agent) => {
    session.resolve(agent)
    return finished.promise
  },
  { workspace: 'devbox:/srv/app', patch, env: { ADD_DIR: '/home/dev/added:/only/on/the/hub' } },
)
ended.catch(session.reject)
after(async () => {
  finished.resolve()
  await ended.finally(() => machine.stop())
})
const remoteAgent = await session.promise

/** Plays the script in that session, and gives it `evaluate`. */
function remotely(script: (run: (body: string) => Promise<any>, agent: Agent) => Promise<void>) {
  return script((body) => evaluate(remoteAgent, body), remoteAgent)
}

test("the model is told of the machine, and not of the hub's checkout or address", async () => {
  await remotely(async (_, agent) => {
    assert.match(agent.context, /on the remote machine devbox/)
    assert.doesNotMatch(agent.context, /HUB-/)
  })
})

test("a hub that is set up for PowerShell offers bash from a remote session's first step", async () => {
  const powerShell = ['bash-sandbox', 'tool-bash', 'pwsh-sandbox', 'tool-pwsh']
    .map((id) => `- { id: ${id}, disabled: ${id.includes('bash')} }\n`)
    .join('')
  await dsh.headless(
    (agent) =>
      assert.deepEqual(
        agent.toolNames.filter((name) => /^(bash|pwsh)$/.test(name)),
        ['bash'],
      ),
    { workspace: 'devbox:/srv/app', patch: LATER_PROVIDERS + powerShell },
  )
})

test('a folder of --add-dir may be written, by commands and by file tools', async () => {
  const write = { file_path: '/home/dev/added/a', content: '' }
  assert.match(await remoteAgent.call('write', write), /Created/)
  assert.match(await remoteAgent.bash('touch ~/added/b ~/not-added'), /access denied/)
  assert.equal(await machine.exists('/home/dev/added/b'), true)
  assert.equal(await machine.exists('/home/dev/not-added'), false)
})

test('where a row that is off is only a warning, a task for a machine still does not run here', async () => {
  const env = {
    NODE_OPTIONS: `--import=${join(import.meta.dirname, 'stand-ins/lenient-boot.mjs')}`,
  }
  const off = (...ids: string[]) => ids.map((id) => `- { id: ${id}, disabled: true }\n`).join('')
  const ownRow =
    '- insert: [{ name: dsh-farhand/world, config: { login: devbox, cwd: /srv/app } }]\n'
  const asked = dsh.model.requestCount

  const guarded = off('farhand', 'farhand-guard') + withStandIn('guard.mjs') + ownRow
  const refused = await dsh.prompt('Go', { patch: guarded, env })
  assert.match(
    refused.stderr,
    /warning[^]*started for another machine, but dsh-farhand is switched off/,
  )
  const options = { workspace: 'devbox:/srv/app', patch: off('farhand', 'farhand-guard'), env }
  const waiting = await dsh.prompt('Go', options)
  assert.match(waiting.stderr, /dsh-headless: pending .*farhandWorkspace/)
  assert.deepEqual([refused.code, waiting.code, dsh.model.requestCount], [1, 1, asked])
})

test('a headless run starts in the anchor, and stays there', async () => {
  await remotely(async (run) => {
    const asked = `return await unattended(async () => fs.processPath(await fs.resolve('.'))) === cwd`
    assert.equal(await run(asked), true)
    const directory = `ctx.get('workingDirectory')`
    assert.equal(await run(`return await ${directory}.ensure(agent) === cwd`), true)
    assert.equal(await run(`return await ${directory}.set(agent, cwd) === cwd`), true)
    assert.match(
      await run(`return await ${directory}.set(agent, '/etc')`),
      /on devbox stays in \/srv\/app/,
    )
    const refreshed = `return ctx.get('systemPrompt').refreshContext({ sections: [] }, { agent }).contexts[0].text`
    assert.equal(await run(refreshed), 'You are in "/srv/app".')
  })
})

test('a run for a machine refuses a session that dsh opened in a local folder', async () => {
  const asked = dsh.model.requestCount
  const { code, stderr } = await dsh.prompt('Go', {
    workspace: 'devbox:/srv/app',
    patch: withPlugin('local-runner.mjs'),
  })
  assert.match(
    stderr,
    /dsh 0\.1\.0-rc\.8 opened this session in a local folder and not on its machine/,
  )
  assert.deepEqual([code, dsh.model.requestCount], [1, asked])
})

test('a patch keeps line endings and obeys the guards; ~ is the home on the machine', async () => {
  await remotely(async (run) => {
    const patchText = (path: string, hunk: string[], expected?: object) =>
      run(
        `return (await fs.patchText(await file('${path}'), ${JSON.stringify([hunk])}, ${JSON.stringify(expected)})).after`,
      )
    assert.equal(await patchText('crlf.txt', ['one\ntwo', '1\n2']), '1\n2\n')
    assert.equal(await patchText('empty.txt', ['', 'first']), 'first')
    assert.match(await patchText('crlf.txt', ['absent', '']), /^FS_PATCH_MISMATCH .* line 3/)
    assert.match(await patchText('crlf.txt', ['1', ''], { version: 'old' }), /^FS_STALE_VERSION/)
    assert.match(await patchText('~/note', ['at', '']), /^FS_SANDBOX_DENIED/)
    assert.equal(await run(`return await fs.readText(await file('~/note'))`), 'at home')
  })
  assert.equal(await machine.read('/srv/app/crlf.txt'), '1\r\n2\r\n')
})

// The calls of dsh's apply_patch: packages/fs/tool-fs/src/patch/execute.ts at 68181059
test('files are moved, deleted and written as bytes on the machine, within the fence', async () => {
  await machine.sh(`printf 'one\\r\\ntwo\\r\\n' >/srv/app/old.txt`)
  await remotely(async (run) => {
    const move = (to: string) =>
      run(
        `return await fs.moveFile(await file('old.txt'), await file('${to}'), { hunks: [['one', '1']] })`,
      )
    assert.match(await move('~/out.txt'), /^FS_SANDBOX_DENIED/)
    assert.match(await move('old.txt'), /^FS_SAME_TARGET/)
    const { sourceBefore, destination, sourceDeleted } = await move('moved/new.txt')
    assert.deepEqual(
      [sourceBefore, destination.after, sourceDeleted],
      ['one\ntwo\n', '1\ntwo\n', true],
    )
    assert.equal(await machine.read('/srv/app/moved/new.txt'), '1\r\ntwo\r\n')

    const write = `return (await fs.writeBytes(await file('moved/bytes'), Uint8Array.of(0, 255))).operation`
    assert.equal(await run(write), 'create')
    assert.equal(await machine.sh('od -An -tx1 /srv/app/moved/bytes'), ' 00 ff\n')
    assert.match(await run(`await fs.deleteFile(await file('~/note'))`), /^FS_SANDBOX_DENIED/)
    assert.deepEqual(await run(`return await fs.deleteFile(await file('moved/new.txt'))`), {
      before: '1\ntwo\n',
    })
  })
  assert.equal(await machine.exists('/srv/app/old.txt'), false)
  assert.equal(await machine.sh('ls moved; rm -r moved'), 'bytes\n')
})

// The calls of the sidebar's feed: packages/api/workspace-files/src/changes.ts at 3c076d74
test('the sidebar hears of a file that a command has made', async () => {
  await remotely(async (run, agent) => {
    await run(`await unattended(async () => {
      const folder = await fs.resolve('.', { cwd })
      const heard = Promise.withResolvers()
      const close = await fs.watch(folder, heard.resolve, AbortSignal.timeout(60000))
      globalThis.heard = heard.promise.then(async (error) => (await close(), String(error)))
    })`)
    await agent.bash('touch made')
    assert.equal(await run('return await globalThis.heard'), 'undefined')
    await agent.bash('rm made')
  })
})

// The calls of dsh's request builder: packages/llm/llm/src/index.ts at 014d02b9
test('an attached file is read from the hub, and reaches the machine when a command needs it', async () => {
  const folder = join(dsh.dshHome, 'attachments/v1/files/ab')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'my notes.txt'), 'attached')
  writeFileSync(join(folder, 'data.bin'), Uint8Array.of(0, 255))
  await remotely(async (run, agent) => {
    const pathOf = (name: string) =>
      run(`return fs.processPathFromHostPath(${JSON.stringify(join(folder, name))})`)
    const [notes, data] = [await pathOf('my notes.txt'), await pathOf('data.bin')]
    assert.match(await agent.call('read', { file_path: notes }), /attached/)
    assert.equal(await machine.exists(notes), false)
    assert.equal(await agent.bash(`od -An -tx1 ${data}`), ' 00 ff\n')
    assert.equal(await pathOf('data.bin'), data)
    assert.equal(await pathOf('../../../../.credentials.yaml'), null)
  })
})

test("the sidebar's terminal and search are the machine's, and no git runs for its change list", async () => {
  await remotely(async (run) => {
    const shells = (name: string) =>
      run(`return await unattended(() => ctx.get('terminalController').shells(agent, '${name}'))`)
    assert.match(await shells('remote-shell'), /^\/\S+\/remote-shell$/)
    assert.match(await shells('absent-shell'), /not found on PATH on devbox/)
    const search = `return await unattended(() => ctx.get('workspaceFiles').search({ workspaceRoot: cwd }))`
    assert.deepEqual((await run(search)).split('\n').sort(), ['crlf.txt', 'empty.txt'])

    const terminal = `const terminal = await ctx.get('subprocess').spawnTerminal({
        argv: ['sh', '-c', 'echo $TERM; read line'], cwd, terminalType: 'xterm-256color', rows: 24, cols: 80, graceMs: 1000 })
      const { state } = await terminal.inspectActivity()
      await terminal.write('\\n')
      return [state, (await terminal.output.toArray()).join('').trim()]`
    assert.deepEqual(await run(terminal), ['unknown', 'xterm-256color'])

    assert.equal(await run(`return await ctx.get('workspaceChanges').git()`), findProgram('git'))
    assert.match(
      await run(`return await ctx.get('workspaceChanges').snapshot(cwd)`),
      /cannot do subprocess.spawn on devbox/,
    )
  })
})

test("a script's own process is on the hub and cannot write there; its tools are on the machine", async () => {
  await remotely(async (run) => {
    const program = `let wrote = true; try { fs.writeFileSync('lost', '') } catch { wrote = false }
      [os.hostname(), process.argv[1], wrote].join()`
    const tool = `async () => (await ctx.get('shell').run(ctx.get('shell').resolve({ command: 'uname -n', workdir: cwd }))).stdout.text`
    assert.deepEqual(
      await run(`return await ctx.get('ptcRuntime').run(${JSON.stringify(program)}, cwd, ${tool})`),
      [`${hostname()},/the/bootstrap.js,false`, 'devbox\n'],
    )
  })
})

test('a local session gets the stock services', async () => {
  await dsh.headless(
    async (agent) => {
      const body = `return [
        await ctx.get('workingDirectory').set(agent, '/etc'),
        await ctx.get('workspaceChanges').snapshot(cwd),
        await fs.deleteFile(await file('any')),
      ]`
      assert.deepEqual(await evaluate(agent, body), ['changed by dsh', '', 'done on the hub'])
      assert.match(agent.context, /HUB-CHECKOUT\s+HUB-URL/)
    },
    { patch },
  )
})
