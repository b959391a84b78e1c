// A row reads `gpu: app`. The machine comes first, since the sidebar cuts a title at its end.
import { rulesOf } from '../anchor-path.ts'

/** A mark and not a word, since a title is stored, and shown in either language. */
const REMOVED = '✕ '

interface Names {
  /** Nothing once the machine has been removed. */
  name: string | undefined
  lastName: string
}

/** A row's title from now on. What the user has written in `title` stays. */
export function rowTitle(
  title: string | undefined,
  path: string,
  pathsOnMachine: readonly string[],
  { name, lastName }: Names,
): string {
  const mark = name === undefined ? REMOVED : ''
  const tails = tailsOf(path)
  const others = new Set(pathsOnMachine.filter((other) => other !== path).flatMap(tailsOf))
  const folder = tails.find((tail) => !others.has(tail)) ?? path
  const titled = (label: string): string => `${mark}${name ?? lastName}: ${label}`
  if (title === undefined) return titled(folder)

  const unmarked = title.startsWith(REMOVED) ? title.slice(REMOVED.length) : title
  // Version 0.1.0 stored `app [SSH: gpu]`.
  const current = unmarked.replace(/^(.*) \[SSH: [^\]]+\]$/s, (_, label) => `${lastName}: ${label}`)
  const [, machine, label = ''] = /^(\S+): (.*)$/s.exec(current) ?? []
  if (tails.includes(label)) return titled(folder)
  return machine === lastName ? titled(label) : mark + unmarked
}

/** `app`, `code/app`, and so on up to the whole path. */
function tailsOf(path: string): string[] {
  const { sep } = rulesOf(path)
  const names = path.split(sep)
  return names.map((_, count) => names.slice(-count - 1).join(sep)).filter(Boolean)
}
