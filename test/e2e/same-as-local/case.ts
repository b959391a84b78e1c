// What a row of the table is, and how it is played and recorded on one machine.
import { createHash } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { quote } from '../../support/basics.ts'
import type { TestMachine } from '../../support/machine.ts'
import type { Agent, ToolCall } from '../../support/model.ts'

export type Mode = 'read-only' | 'workspace-write' | 'danger-full-access'

export interface Case {
  name: string
  mode?: Mode
  /** Made in the case's own folder, a second apart and in this order, before `setup` runs there. */
  files?: Record<string, string | Buffer>
  setup?: string
  /** Tool calls, several at once, or a change behind dsh's back. */
  steps: (ToolCall | { together: ToolCall[] } | { outside: string })[]
  /** Must match stock dsh's answers, so that a case cannot pass by failing alike on both sides. */
  shows: RegExp
  /** Reduces an answer to the part that is the same from one run to the next. */
  stable?: (answer: string) => string
  hasNamesNotUtf8?: true
}

/** In arguments: the case's folder, as an absolute path. Relative paths start there anyway. */
export const HERE = '<here>'
/** Before a relative path: give it as it is, so that it starts at the workspace. */
export const AS_IS = '<as is>'
/** In arguments: the latest job's id, and the latest path given for output that did not fit. */
export const JOB = '<job>'
export const SPILL = '<spill>'

export const read = (file_path: string, more = {}): ToolCall => ['read', { file_path, ...more }]
export const write = (file_path: string, content: string, more = {}): ToolCall => [
  'write',
  { file_path, content, ...more },
]
export const edit = (file_path: string, from: string, to: string, more = {}): ToolCall => [
  'edit',
  { file_path, old_string: from, new_string: to, ...more },
]
export const bash = (command: string, more = {}): ToolCall => [
  'bash',
  { command, description: 'Run a command', workdir: '.', ...more },
]
export const grep = (pattern: string, more = {}): ToolCall => [
  'grep',
  { pattern, path: '.', ...more },
]
export const glob = (pattern: string, more = {}): ToolCall => [
  'glob',
  { pattern, path: '.', ...more },
]

/** For `stable`: where stock dsh passes on Node's raw error, only the cause has to be the same. */
export function byCause(answer: string): string {
  const cause = /^Error.*(permission denied|too long|null bytes|symbolic links)/is.exec(answer)
  return cause?.[1].toLowerCase() ?? answer
}

export interface Transcript {
  answers: { call: string; answer: string }[]
  /** What dsh told the model besides, such as a nested AGENTS.md. */
  notices: string[]
  files: Record<string, string>
}

const SPILL_PATH = /(?<=(?:full output: |stored at: ))\/[^\s\]]*[^\s\].]/g

export async function play(row: Case, agent: Agent, machine: TestMachine, isStock: boolean) {
  const folder = row.name.toLowerCase().replaceAll(/\W+/g, '-')
  const here = `${machine.workspace}/${folder}`
  await prepare(row, here, machine)
  const given = Object.keys(snapshot(machine.rootOnHub + here))
  const firstMessage = agent.request.messages.length
  const names = { [HERE]: here, [JOB]: '', [SPILL]: '' }
  const answers: Transcript['answers'] = []

  for (const step of row.steps) {
    if ('outside' in step) {
      await machine.sh(`cd ${here}\n${step.outside}`)
      continue
    }
    const calls = 'together' in step ? step.together : [step]
    const results = await agent.callTogether(calls.map((call) => placed(call, folder, names)))
    for (const [index, result] of results.entries()) {
      names[JOB] = /bash-\d+/.exec(result)?.[0] ?? names[JOB]
      names[SPILL] = result.match(SPILL_PATH)?.[0] ?? names[SPILL]
      let answer = names[SPILL] ? result.replaceAll(names[SPILL], SPILL) : result
      answer = answer.replaceAll(SPILL_PATH, SPILL).replaceAll(/bash-\d+/g, JOB)
      if (calls[index][0] === 'grep') answer = inFileOrder(answer)
      const call = JSON.stringify(calls[index]).slice(0, 200)
      answers.push({ call, answer: row.stable?.(answer) ?? answer })
    }
  }

  const notices = agent.request.messages
    .slice(firstMessage)
    .filter(({ role, content }) => role === 'user' && !/background job/i.test(content!))
    .map(({ content }) => content!)
  const files = snapshot(machine.rootOnHub + here)
  // An unreadable folder would fail a later case's search of the whole workspace.
  await machine.sh(`chmod -R u+rX ${here}`)
  // Stock dsh makes a new file 0600. On a remote it must follow the umask.
  for (const name of Object.keys(files)) {
    if (isStock && !given.includes(name)) files[name] = files[name].replace(/^600/, '644')
  }
  return { answers, notices, files } satisfies Transcript
}

async function prepare(row: Case, here: string, machine: TestMachine): Promise<void> {
  const files = Object.entries(row.files ?? {}).map(([name, content], index) => {
    const path = quote(`./${name}`)
    return `mkdir -p ${quote(`./${name}`.replace(/\/[^/]*$/, ''))}
echo ${Buffer.from(content).toString('base64')} | base64 -d >${path}
touch -d @${1_700_000_000 + index} ${path}`
  })
  const script = [`mkdir ${here}; cd ${here}`, ...files, row.setup ?? ''].join('\n')
  await machine.sh('sh -e', { input: script })
}

function placed([tool, args]: ToolCall, folder: string, names: Record<string, string>): ToolCall {
  const entries = Object.entries(args).map(([key, value]) => {
    if (typeof value !== 'string') return [key, value]
    if (value.startsWith(AS_IS)) return [key, value.slice(AS_IS.length)]
    const text = value.replaceAll(/<(here|job|spill)>/g, (name) => names[name])
    const isRelativePath = /^(file_path|path|workdir)$/.test(key) && /^[^/]/.test(text)
    return [key, isRelativePath ? `${folder}/${text}` : text]
  })
  return [tool, Object.fromEntries(entries)]
}

/** ripgrep searches files in parallel, and prints each when it is done. */
function inFileOrder(answer: string): string {
  return answer.split('\n\n').sort().join('\n\n')
}

function snapshot(root: string): Record<string, string> {
  const found: Record<string, string> = {}
  // latin1 keeps names that are not UTF-8.
  const visit = (name: string): void => {
    const path = Buffer.from(root + name, 'latin1')
    const stats = lstatSync(path)
    const mode = (stats.mode & 0o7777).toString(8)
    if (stats.isSymbolicLink()) found[name] = `link to ${readlinkSync(path)}`
    else if (stats.isFile()) found[name] = `${mode} ${summary(readFileSync(path))}`
    else found[name] = `${mode} ${stats.isDirectory() ? 'folder' : 'special'}`
    if (!stats.isDirectory()) return
    for (const child of readdirSync(path, 'latin1')) visit(`${name}/${child}`)
  }
  visit('')
  return found
}

function summary(content: Buffer): string {
  if (content.length <= 200) return content.toString('latin1')
  return `${content.length} bytes, ${createHash('sha256').update(content).digest('hex')}`
}
