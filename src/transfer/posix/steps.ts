// Words a batch for write.sh. Steps in a row that are alike share one command.
import { toBytes, toText, type Bytes } from '../../bytes.ts'
import { UNEXPECTED } from '../commit/batch.ts'
import type { Batch, CommitStep, Expected, Receipt } from '../commit/batch.ts'
import { leafOf, parentOf } from '../entries.ts'
import { mtimeIn } from './listing.ts'
import { commandsOf, quote, quoteName, type LineCommand } from './shell-line.ts'

export interface StepChoices {
  hasPerl: boolean
  writesFractions: boolean
  /** The second, by the machine's clock, in which its listing began. */
  listedAtSeconds: number
}

/** The last member of a batch's archive, which shows that it arrived whole; none if nothing is staged. */
export function endMarkOf({ open, commit }: Batch): Bytes | undefined {
  const stage = commit && open.find((step) => step.do === 'stage')?.name
  return stage && `${stage}/${leafOf(stage)}`
}

export function stepsOf(batch: Batch, choices: StepChoices): Bytes[] {
  const worded = (steps: CommitStep[] = []): Bytes[] =>
    commandsOf(grouped(steps).map((step) => callOf(step, choices)))
  return [
    `close() { ${[':', ...worded(batch.close)].join('; ')}; }`,
    `begin ${quote(toBytes(batch.root))} '${batch.rootMode?.toString(8) ?? ''}'`,
    ...worded(batch.open),
    ...receiving(batch, choices),
    ...worded(batch.commit),
    'finish',
    ...worded(batch.settle),
  ]
}

function receiving(batch: Batch, { writesFractions }: StepChoices): Bytes[] {
  const endMark = endMarkOf(batch)
  if (batch.resumed === undefined) return endMark ? [`extract ${quoteName(endMark)}`] : []
  const { name, size, mode, mtimeMs } = batch.resumed
  const time = writesFractions ? `-d @${(mtimeMs / 1000).toFixed(6)}` : `-t ${stampOf(mtimeMs)}`
  return [`extend ${quoteName(name)} ${size} ${mode.toString(8)} ${time}`]
}

/** Within a run of one kind the order is free, except that a folder's mode can lock its contents. */
function grouped(steps: CommitStep[]): CommitStep[] {
  const keyOf = (step: CommitStep): string => {
    if (step.do === 'touch') return stampOf(step.mtimeMs)
    if (step.do === 'chown') return `${step.owner.uid}:${step.owner.gid}`
    if (step.do === 'chmod') return step.mode & 0o100 ? String(step.mode) : ''
    return step.do === 'rename' ? `${step.expected === 'absent'} ${parentOf(step.name)}` : ''
  }
  const runs: CommitStep[][] = []
  for (const step of steps) {
    if (runs.at(-1)?.[0]!.do === step.do) runs.at(-1)!.push(step)
    else runs.push([step])
  }
  return runs.flatMap((run) => {
    const groups = Map.groupBy(run, keyOf)
    const last = groups.get('') ?? []
    groups.delete('')
    return [...groups.values(), last].flat()
  })
}

function callOf(step: CommitStep, choices: StepChoices): LineCommand {
  const args = quoteName(step.name)
  switch (step.do) {
    case 'verify':
    case 'stage':
      return { command: step.do, args }
    case 'discard':
      return { command: 'rm -rf', args }
    case 'carry':
      return { command: `carry ${args} ${quoteName(step.from)}` }
    case 'chmod':
      return { command: `set_mode ${step.mode.toString(8)}`, args }
    case 'chown':
      return { command: `chown -h ${step.owner.uid}:${step.owner.gid}`, args }
    case 'keepAccessList':
      return { command: `keep_access_lists ${step.stage}`, args }
    case 'touch':
      return { command: `set_time ${stampOf(step.mtimeMs)}`, args }
    case 'prepend':
      return { command: `prepend ${args} ${step.mode.toString(8)} ${quoteName(step.from)}` }
    case 'rewrite':
      return { command: `rewrite ${args} '${wordOf(step.expected)}' ${quoteName(step.from)}` }
    case 'rmdir':
      return { command: 'remove_all rmdir', args }
    case 'rename':
    case 'unlink':
      return replacing(step.name, step.expected, 'from' in step ? step.from : undefined, choices)
  }
}

function replacing(
  name: Bytes,
  expected: Expected,
  from: Bytes | undefined,
  { hasPerl, listedAtSeconds }: StepChoices,
): LineCommand {
  const staged = from === undefined ? "''" : quoteName(from)
  const triple = (word: string): Bytes => `${quoteName(name)} '${word}' ${staged}`
  const isEntry = typeof expected === 'object'
  // Whole seconds show any change to a file that was last written before the listing's second.
  if (hasPerl && (!isEntry || expected.mtimeMs < listedAtSeconds * 1000)) {
    return { command: 'in_one_process', args: triple(wordOf(expected).replace(/\.\d+$/, '')) }
  }
  if (isEntry) return { command: 'one_by_one', args: triple(wordOf(expected)) }
  if (from === undefined) return { command: 'remove_all rm', args: quoteName(name) }
  return { command: `move_all ${expected} ${quoteName(parentOf(name))}`, args: staged }
}

const wordOf = (expected: Expected): string =>
  typeof expected === 'string' ? expected : expected.version!

/** `touch -t`'s CCYYMMDDhhmm.SS, in UTC. */
function stampOf(mtimeMs: number): string {
  const digits = new Date(mtimeMs).toISOString().replace(/\D/g, '')
  return `${digits.slice(0, 12)}.${digits.slice(12, 14)}`
}

/** From what write.sh's `report` printed; undefined if anything else is there. */
export function receiptOf(output: Buffer): Receipt | undefined {
  const receipt: Receipt = { refused: new Map(), rewritten: new Map() }
  const reports = output.toString('latin1').matchAll(/(\w{1,10})\0\.\/([^\0]*)\0([^\0]*)\0/gy)
  let length = 0
  for (const [whole, fate, name = '', detail = ''] of reports) {
    length += whole.length
    if (fate === 'rewritten') receipt.rewritten.set(name, mtimeIn(detail))
    else if (fate === 'unexpected') receipt.refused.set(name, UNEXPECTED)
    else receipt.refused.set(name, toText(detail.split(': ').at(-1)!).toLowerCase())
  }
  return length === output.length ? receipt : undefined
}
