// Runs a search with dsh's own ripgrep and with stock tools, and reads both the way dsh does.
import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { chmodSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { once } from 'node:events'
import { buffer } from 'node:stream/consumers'
import { after } from 'node:test'
import { script } from '../../../src/link/protocol/commands.ts'
import { choosePlatform } from '../../../src/link/platform.ts'
import { Searcher } from '../../../src/world/search/searcher.ts'
import { findProgram, tempFolder } from '../../support/basics.ts'
import { fileNeeds } from '../../support/needs.ts'
import { ripgrep } from './dsh-ripgrep.ts'
import { closeLanes, powerShellLane } from './powershell-lane.ts'

fileNeeds('busybox', 'pwsh', 'rg')
after(closeLanes)
const scratch = tempFolder('search')
chmodSync(scratch, 0o755)
const busybox = findProgram('busybox')
mkdirSync(join(scratch, 'busybox'))
export const TOOLS = 'sh env printf find xargs grep stat head cat tr sed'.split(' ')
for (const tool of [...TOOLS, 'awk', 'base64', 'wc'])
  symlinkSync(busybox, join(scratch, 'busybox', tool))

export const TOOL_SETS = {
  GNU: '/usr/bin:/bin',
  BusyBox: join(scratch, 'busybox'),
  PowerShell: '/no/tools',
  'Debian ripgrep': '/bin:/usr/bin',
}

/** A new folder holding `files`. A name that ends with a slash is a folder. */
export function tree(files, root = mkdtempSync(join(scratch, 'tree-'))) {
  chmodSync(root, 0o755)
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(name.endsWith('/') ? join(root, name) : dirname(join(root, name)), {
      recursive: true,
    })
    if (!name.endsWith('/')) writeFileSync(join(root, name), content)
  }
  return root
}

// Still the owner of root's files: another user may not be able to enter the checkout.
const WITHOUT_ROOTS_ACCESS = [findProgram('unshare'), '--map-user=4242', '--map-group=4242']

const lanes = new Map()

/** One machine's stock tools, run here, with a record of what each round trip brought. */
export class StockTools {
  replies = []

  constructor(PATH, { home = scratch, obeysModes = false } = {}) {
    const launcher = obeysModes && process.getuid() === 0 ? WITHOUT_ROOTS_ACCESS : ['/usr/bin/env']
    this.account = { env: { PATH, HOME: home }, launcher }
    this.rg = PATH === TOOL_SETS['Debian ripgrep'] ? findProgram('rg') : undefined
    const tools = PATH === TOOL_SETS.PowerShell ? 'powershell' : 'gnu'
    this.searcher = new Searcher(this, choosePlatform('Linux', tools, 'auto'))
  }

  async runScript({ text, variables }) {
    const key = JSON.stringify(this.account)
    if (!lanes.has(key)) lanes.set(key, powerShellLane(this.account))
    const bytes = await (await lanes.get(key)).call(script(text, variables))
    this.replies.push(bytes)
    return bytes
  }

  async run(argv, { cwd, stdin }) {
    const { env, launcher } = this.account
    const child = spawn(launcher[0], [...launcher.slice(1), ...argv], {
      cwd,
      env,
      stdio: [stdin ? 'pipe' : 'ignore'],
    })
    child.stdin?.end(stdin)
    const [stdout, stderr, [exitCode]] = await Promise.all([
      buffer(child.stdout),
      buffer(child.stderr),
      once(child, 'exit'),
    ])
    this.replies.push(stdout)
    return { stdout, stderr, exitCode }
  }

  search(cwd, args, options = {}) {
    this.replies = []
    const signal = new AbortController().signal
    return this.searcher.search(this.rg, args, { cwd, maxBytes: 20e6, signal, ...options })
  }

  /** Asserts that ripgrep says the same, and returns what both said. */
  async agrees(cwd, args, note = '') {
    const { env, launcher } = this.account
    const real = spawnSync(launcher[0], [...launcher.slice(1), ripgrep, ...args], {
      cwd,
      env,
      stdio: ['ignore'],
      maxBuffer: 1e9,
    })
    assert.ifError(real.error)
    // A bad line in a parent's ignore file fails ripgrep after it has answered; we pass over it.
    if (
      /^(rg: )?.*: line \d+: error parsing glob/.test(real.stderr) &&
      !/No files/.test(real.stderr)
    )
      real.status = /"match"|^[^{]/.test(real.stdout) ? 0 : 1
    else real.stderr = String(real.stderr).replace(/.*: line \d+: .*/g, '')
    const ours = await this.search(cwd, args).catch((error) => ({
      exitCode: 2,
      stderr: error.message,
    }))
    assert.doesNotMatch(String(ours.stdout), /"path":\{"bytes"/, 'dsh would reject the answer')
    const [actual, expected] = [read(ours, args), read({ ...real, exitCode: real.status }, args)]
    const shown = args.filter((arg) => !arg.startsWith('--glob=!**/.'))
    const context = `${JSON.stringify(shown)} ${note}\n${String(ours.stderr)}${String(real.stderr)}`
    assert.deepEqual({ context, answer: actual }, { context, answer: expected })
    return actual
  }
}

function read({ exitCode, stdout, stderr }, args) {
  if (exitCode === 2)
    return /regex parse error|error parsing glob/.test(stderr) ? 'invalid pattern' : 'failed'
  const lines = stdout.toString().split('\n').filter(Boolean)
  assert.equal(exitCode, lines.some((line) => !line.startsWith('{"data":{"elapsed')) ? 0 : 1)
  if (args.includes('--files')) return lines.sort()
  const matches = lines.map((line) => JSON.parse(line)).filter(({ type }) => type === 'match')
  return matches
    .map(({ data: { path, line_number, lines } }) => {
      const name = path.text ?? Buffer.from(path.bytes, 'base64').toString()
      return `${name}:${line_number}:${lines.text?.replace(/\n$/, '') ?? '(not UTF-8)'}`
    })
    .sort()
}
