import type { Source } from './filter.ts'
import { outlineOf } from '../../glob/glob.ts'
import type { Query } from './query.ts'
import type { Condition, SkipHint } from './scan.ts'

/** What rule sets say to skip, as nearly as a scanner can follow it. Later hints win. */
export function* hintsFrom(sources: Iterable<Source>): Generator<SkipHint> {
  for (const source of sources) {
    for (const { glob, admits, foldersOnly } of source.set.rules) {
      // To search too much costs time; to skip too much costs another round trip.
      if (!admits && !glob.faithful) continue
      for (const condition of glob.outlines.flatMap((outline) => locate(outline, source)))
        yield { ...condition, skip: !admits, foldersOnly }
    }
  }
}

/** Conditions that every file chosen by `--glob` meets. Unlike hints, these are never checked. */
export function conditionsFrom({ globs, globPrefix: above }: Query): Condition[] {
  const outlines = globs.rules.filter((rule) => rule.admits).flatMap((rule) => rule.glob.outlines)
  return outlines.map((outline) => {
    const name = outline.slice(outline.lastIndexOf('/') + 1).replace(/^.*\*\*/s, '*')
    // How globs see an absolute path depends on the real cwd, which only the reply tells.
    if (above.startsWith('/') || /[*?]/.test(above) || !outline.startsWith(above)) return { name }
    const rest = outline.slice(above.length)
    const path = rest.replace(/\*{2,}\/?/g, '*')
    return { name, path, ...(rest.includes('**') ? {} : { maxDepth: depthOf(rest) }) }
  })
}

function locate(outline: string, { above, below }: Source): Condition[] {
  const names = outline.split('/')
  for (const passed of above.split('/').slice(0, -1)) {
    if (names[0] === '**') break
    const name = names.shift()
    if (name !== '*' && name !== outlineOf(passed)) return []
  }
  if (names.length === 0) return []
  const folder = outlineOf(below)
  if (names.length === 2 && names[0] === '**')
    return [{ name: names[1]!, ...(folder && { path: `${folder}*` }) }]
  const path = folder + names.join('/')
  if (!path.includes('**'))
    return [{ path, ...(path.includes('*') && { maxDepth: depthOf(path) }) }]
  const name = names.at(-1)!
  const forms = [path.replaceAll('**/', ''), path.replaceAll('**', '*')]
  return forms.map((form) => ({ name, path: form }))
}

const depthOf = (path: string): number => path.split('/').length
