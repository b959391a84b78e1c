import { shellQuote } from '../../../shell-quote.ts'
import { childOf, leafOf, parentOf, rawName, type Entry } from '../entries.ts'
import type { Batch } from '../site.ts'

/** Keeps each command far below any system's limit on arguments. */
const NAMES_PER_COMMAND = 200
/** With fewer, a mv for each folder is as quick. */
const MIN_LINKED_FOLDERS = 5

/** A batch's changes as one line of sh, in latin1, for copy.sh's `unpack` to run. */
export function stepsOf(batch: Batch): string {
  const steps: string[] = []
  const root = rawName(batch.root)
  const enter = (folder: string): void => {
    steps.push(`enter ${quote(folder === '' ? root : `${root.replace(/\/$/, '')}/${folder}`)}`)
  }
  const leaves = (items: { name: string }[]): string =>
    items.map(({ name }) => quote(`./${leafOf(name)}`)).join(' ')
  const paths = (entries: Entry[]): string =>
    entries.map(({ name }) => quote(`./${name}`)).join(' ')

  for (const files of chunked(batch.unchanged)) {
    const expected = files.map(({ name, version }) => `${version} ./${name}//`).join('\n')
    steps.push(`unchanged ${quote(expected)} ${paths(files)}`)
  }
  for (const { name } of batch.unlock) {
    enter(name)
    steps.push('chmod u+rwx .')
  }
  for (const [folder, entries] of byFolder(batch.remove)) {
    const { folders, others } = Object.groupBy(entries, ({ type }) =>
      type === 'folder' ? 'folders' : 'others',
    )
    enter(folder)
    if (others) steps.push(`rm -f ${leaves(others)}`)
    if (folders) steps.push(`rmdir ${leaves(folders)} 2>/dev/null || :`)
  }
  const place = (moves: Batch['moves']): void => {
    for (const [folder, group] of byFolder(moves)) {
      enter(folder)
      steps.push(
        `place ${group.map(({ name }) => `"$stage"/${quote(stagedName(name))}`).join(' ')}`,
      )
    }
  }
  for (const [folder, moves] of byFolder(batch.moves.filter(({ replaces }) => !replaces))) {
    enter(folder)
    steps.push(`absent ${leaves(moves)}`)
  }
  const notFiles = new Set(batch.staged.map(({ name }) => name))
  const files = batch.moves.filter(({ name }) => !notFiles.has(name))
  place(batch.moves.filter(({ name }) => notFiles.has(name)))
  if (new Set(files.map(({ name }) => parentOf(name))).size >= MIN_LINKED_FOLDERS) {
    enter('')
    steps.push('link_staged')
  }
  place(files)
  steps.push('unstage')
  const folders = batch.settle.map(({ entry }) => entry).filter(({ type }) => type === 'folder')
  enter('')
  // A checkout's folders share a few seconds between them, which saves a fork for each.
  for (const [stamp, alike] of Map.groupBy(folders, stampOf)) {
    // Only a folder's owner may set its time, which is no reason to fail.
    for (const chunk of chunked(alike))
      steps.push(`touch -cmt ${stamp} ${paths(chunk)} 2>/dev/null || :`)
  }
  for (const { entry } of batch.settle.filter(({ mode }) => mode)) {
    const isFolder = entry.type === 'folder'
    enter(isFolder ? entry.name : parentOf(entry.name))
    steps.push(`chmod ${entry.mode.toString(8)} ${isFolder ? '.' : leaves([entry])}`)
  }
  return `${steps.join('; ')}\n`
}

/** Where an entry lies in the archive and in the staging folder. */
export const stagedName = (name: string): string => childOf('new', name)

function quote(text: string): string {
  return shellQuote(text).replaceAll('\n', `'"$nl"'`)
}

/** Deeper folders come first. */
function* byFolder<T extends { name: string }>(items: T[]): Generator<[string, T[]]> {
  const groups = Map.groupBy(items, ({ name }) => parentOf(name))
  for (const folder of [...groups.keys()].sort().reverse()) {
    for (const chunk of chunked(groups.get(folder)!)) yield [folder, chunk]
  }
}

function* chunked<T>(items: T[]): Generator<T[]> {
  for (let at = 0; at < items.length; at += NAMES_PER_COMMAND) {
    yield items.slice(at, at + NAMES_PER_COMMAND)
  }
}

/** `touch -t`'s CCYYMMDDhhmm.SS, in UTC. */
function stampOf({ mtimeMs }: Entry): string {
  const digits = new Date(mtimeMs).toISOString().replace(/\D/g, '')
  return `${digits.slice(0, 12)}.${digits.slice(12, 14)}`
}
