import { shellQuote } from '../../shell-quote.ts'
import { toBytes } from '../../bytes.ts'
import { childOf, leafOf, parentOf, type Entry } from '../entries.ts'
import type { Batch } from '../site.ts'

/** Keeps each command far below any system's limit on arguments. */
const NAMES_PER_COMMAND = 200
/** With fewer, a mv for each folder is as quick. */
const MIN_LINKED_FOLDERS = 5

type Named = { name: string }
type Enter = (folder: string) => string

/** A batch's changes as one line of sh, in latin1, for copy.sh's `unpack` to run. */
export function stepsOf(batch: Batch): string {
  const root = toBytes(batch.root)
  const enter: Enter = (folder) =>
    `enter ${quote(folder === '' ? root : `${root.replace(/\/$/, '')}/${folder}`)}`
  const steps = [
    ...clearing(batch, enter),
    ...placing(batch, enter),
    'unstage',
    ...settling(batch, enter),
  ]
  return `${steps.join('; ')}\n`
}

function* clearing({ unchanged, unlock, remove }: Batch, enter: Enter): Generator<string> {
  for (const files of chunked(unchanged)) {
    const expected = files.map(({ name, version }) => `${version} ./${name}//`).join('\n')
    yield `unchanged ${quote(expected)} ${paths(files)}`
  }
  for (const { name } of unlock) yield `${enter(name)}; chmod u+rwx .`
  for (const [folder, entries] of byFolder(remove)) {
    const [folders, others] = foldersAndOthers(entries)
    yield enter(folder)
    if (others.length > 0) yield `rm -f ${leaves(others)}`
    if (folders.length > 0) yield `rmdir ${leaves(folders)} 2>/dev/null || :`
  }
}

function* placing({ moves, staged }: Batch, enter: Enter): Generator<string> {
  function* place(items: Named[]): Generator<string> {
    for (const [folder, group] of byFolder(items)) {
      const sources = group.map(({ name }) => `"$stage"/${quote(stagedName(name))}`)
      yield `${enter(folder)}; place ${sources.join(' ')}`
    }
  }
  for (const [folder, fresh] of byFolder(moves.filter(({ replaces }) => !replaces))) {
    yield `${enter(folder)}; absent ${leaves(fresh)}`
  }
  const notFiles = new Set(staged.map(({ name }) => name))
  const files = moves.filter(({ name }) => !notFiles.has(name))
  yield* place(moves.filter(({ name }) => notFiles.has(name)))
  if (new Set(files.map(({ name }) => parentOf(name))).size >= MIN_LINKED_FOLDERS) {
    yield `${enter('')}; link_staged`
  }
  yield* place(files)
}

function* settling({ settle }: Batch, enter: Enter): Generator<string> {
  const [timed] = foldersAndOthers(settle.map(({ entry }) => entry))
  yield enter('')
  // A checkout's folders share a few seconds between them, which saves a fork for each.
  for (const [stamp, alike] of Map.groupBy(timed, stampOf)) {
    // Only a folder's owner may set its time, which is no reason to fail.
    for (const chunk of chunked(alike)) yield `touch -cmt ${stamp} ${paths(chunk)} 2>/dev/null || :`
  }
  const [folders, files] = foldersAndOthers(
    settle.flatMap(({ entry, mode }) => (mode ? entry : [])),
  )
  for (const [mode, alike] of Map.groupBy(files, ({ mode }) => mode)) {
    for (const [folder, group] of byFolder(alike)) {
      yield `${enter(folder)}; chmod ${mode.toString(8)} ${leaves(group)}`
    }
  }
  for (const { name, mode } of folders) yield `${enter(name)}; chmod ${mode.toString(8)} .`
}

const leaves = (items: Named[]): string =>
  items.map(({ name }) => quote(`./${leafOf(name)}`)).join(' ')
const paths = (items: Named[]): string => items.map(({ name }) => quote(`./${name}`)).join(' ')

function foldersAndOthers(entries: Entry[]): [Entry[], Entry[]] {
  const isFolder = ({ type }: Entry): boolean => type === 'folder'
  return [entries.filter(isFolder), entries.filter((entry) => !isFolder(entry))]
}

/** Where an entry lies in the archive and in the staging folder. */
export const stagedName = (name: string): string => childOf('new', name)

function quote(text: string): string {
  return shellQuote(text).replaceAll('\n', `'"$nl"'`)
}

/** Deeper folders come first. */
function* byFolder<T extends Named>(items: T[]): Generator<[string, T[]]> {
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
