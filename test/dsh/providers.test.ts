// The providers as other plugins, and later versions of dsh, call them.
import assert from 'node:assert/strict'
import { existsSync, globSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { CHECKOUT } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import type { Agent } from '../support/model.ts'
import { LATER_PROVIDERS, withPlugin } from './fixtures.ts'

// TypeScript's compiler is also a language server. It is on the machine's PATH and not on the hub's.
const [compiler] = globSync(join(CHECKOUT, 'node_modules/@typescript/*/lib/tsc'))
const machine = await startMachine({
  name: 'devbox',
  share: { '/opt/typescript': join(compiler!, '..') },
  programs: { 'remote-language-server': '#!/bin/sh\nexec /opt/typescript/tsc --lsp --stdio\n' },
  files: {
    'tsconfig.json': '{}',
    'my lib.ts': 'export const answer = 42\n',
    'main.ts': "import { answer } from './my lib'\nanswer\n",
  },
})
after(() => machine.stop())
const dsh = await createDsh({ machines: [machine] })
const workspace = 'devbox:/srv/app'
const evaluate = (agent: Agent, source: string) => agent.call('evaluate', { source })

const FIND_DEFINITION = `async (ctx, cwd) => {
  const [fs, subprocess] = [ctx.get('fs'), ctx.get('subprocess')]
  const root = await fs.resolve(cwd)
  const file = await fs.resolve('main.ts', { cwd: fs.processPath(root) })
  const server = subprocess.spawn({
    argv: [await subprocess.resolveExecutable('remote-language-server')],
    cwd: fs.processPath(root),
    stdio: { stdin: 'pipe', stdout: 'pipe', stderr: { maxBytes: 4096 } },
    graceMs: 1000,
  })
  const send = (message) => {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message })
    server.stdin.write('Content-Length: ' + Buffer.byteLength(body) + '\\r\\n\\r\\n' + body)
  }
  send({ id: 'start', method: 'initialize', params: { processId: null, rootUri: fs.fileUrl(root), capabilities: {} } })
  const textDocument = { uri: fs.fileUrl(file), languageId: 'typescript', version: 1, text: await fs.readText(file) }
  let unread = '' // One character a byte, as Content-Length counts.
  for await (const chunk of server.stdout) {
    unread += chunk.toString('latin1')
    for (let head; (head = /^Content-Length: (\\d+)\\r\\n\\r\\n/.exec(unread)); ) {
      const end = head[0].length + Number(head[1])
      if (unread.length < end) break
      const { id, method, result } = JSON.parse(unread.slice(head[0].length, end))
      unread = unread.slice(end)
      if (method && id !== undefined) send({ id, result: null })
      if (id === 'find') return server.terminate(), [fs.contains(root, file), result[0].uri]
      if (id !== 'start') continue
      send({ method: 'initialized', params: {} })
      send({ method: 'textDocument/didOpen', params: { textDocument } })
      send({ id: 'find', method: 'textDocument/definition', params: { textDocument, position: { line: 1, character: 1 } } })
    }
  }
}`

test('a language server that only the machine has answers with file URLs that are right there', async () => {
  await dsh.headless(
    async (agent) => {
      assert.equal(await evaluate(agent, FIND_DEFINITION), '[true,"file:///srv/app/my%20lib.ts"]')
    },
    { workspace, patch: withPlugin('evaluate.mjs') },
  )
})

test('methods of later dsh versions work or refuse, and never reach the hub', async () => {
  const patch = LATER_PROVIDERS + withPlugin('evaluate.mjs')
  const shred = `(ctx) => ctx.get('fs').shred('/etc/hostname')`
  const marker = join(dsh.cwd, 'ran')
  await dsh.headless(
    async (agent) => {
      assert.match(await evaluate(agent, shred), /cannot do fs.shred on devbox/)
      const range = `async (ctx, cwd) => {
        const fs = ctx.get('fs')
        const copy = { ...(await fs.resolve('my lib.ts', { cwd })) }
        return Buffer.from(await fs.readByteRange(copy, { offset: 7, length: 5 })).toString()
      }`
      assert.equal(await evaluate(agent, range), '"const"')
      assert.match(
        await evaluate(agent, `(ctx) => ctx.get('subprocess').terminalEnvironment()`),
        /"platform":"posix"/,
      )
      const hostPath = `(ctx) => ctx.get('fs').processPathFromHostPath('/etc/hostname')`
      assert.equal(await evaluate(agent, hostPath), 'null')
      const control = `(ctx, cwd) => ctx.get('subprocess').spawn({ argv: ['true'], cwd, stdio: { control: 'pipe' } })`
      assert.match(await evaluate(agent, control), /on devbox a control channel/)
      const hubTarget = `(ctx) => ctx.get('fs').readText({ targetKey: '/etc/hostname', displayPath: 'x' })`
      assert.match(await evaluate(agent, hubTarget), /file of the hub in a session on devbox/)

      const tagOnHub = `async (ctx, workspaceRoot) => {
        const { argv } = await ctx.get('sandbox').confine(['touch', ${JSON.stringify(marker)}], { mode: 'read-only', workspaceRoot })
        return process.getBuiltinModule('child_process').spawnSync(argv[0], argv.slice(1)).error.code
      }`
      assert.equal(await evaluate(agent, tagOnHub), '"ENOTDIR"')
    },
    { workspace, patch },
  )
  assert.equal(existsSync(marker), false)
  await dsh.headless(
    async (agent) => assert.equal(await evaluate(agent, shred), '"done on the hub"'),
    { patch },
  )
})

test('a dsh that cannot be routed refuses remote workspaces by version, and keeps local ones', async () => {
  const patch = withPlugin('no-initiator.mjs')
  const asked = dsh.model.requestCount
  const { code, stderr } = await dsh.prompt('Go', { workspace, patch })
  assert.match(stderr, /cannot follow the calling session in dsh 0\.1\.0-rc\.8/)
  assert.deepEqual([code, dsh.model.requestCount], [1, asked])
  await dsh.headless(async (agent) => assert.ok((await agent.bash('pwd')).includes(dsh.cwd)), {
    patch,
  })
})

test('a POSIX machine gets the bash tool from a hub that is set up for PowerShell', async () => {
  const patch = `
- { id: bash-sandbox, disabled: true }
- { id: tool-bash, disabled: true }
- { id: pwsh-sandbox, disabled: false }
- { id: tool-pwsh, disabled: false }
`
  await dsh.headless(
    async (agent) => {
      assert.deepEqual(
        agent.toolNames.filter((name) => /^(bash|pwsh)$/.test(name)),
        ['bash'],
      )
      assert.doesNotMatch(agent.context, /pwsh|PowerShell|Windows/)
      assert.match(
        await agent.bash('uname -n; touch ~/outside'),
        /^devbox[^]*\[sandbox: file access denied/,
      )
      await agent.bash('echo from a job', { run_in_background: true })
      assert.match(await agent.call('job_output', { job_id: 'bash-1', wait: true }), /from a job/)
    },
    { workspace, patch },
  )
})
