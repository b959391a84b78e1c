// What the path box makes of the text in it, on either kind of system.

const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\|~\\)/i

/** The folder to list, with its closing separator, and the start of a name inside it. */
export function splitTyped(typed: string): { folder: string; prefix: string } {
  if (typed === '~') return { folder: '~/', prefix: '' }
  // Elsewhere a backslash is an ordinary letter of a name.
  const backslash = WINDOWS_PATH.test(typed) ? typed.lastIndexOf('\\') : -1
  const end = Math.max(typed.lastIndexOf('/'), backslash) + 1
  return { folder: typed.slice(0, end) || '~/', prefix: typed.slice(end) }
}

/** The text that shows the inside of a folder. */
export function inside(path: string): string {
  if (path !== '~' && splitTyped(path).prefix === '') return path
  return path + (WINDOWS_PATH.test(path) && path.includes('\\') ? '\\' : '/')
}

/** The text that shows the folder above an absolute path; nothing above a root. */
export function above(path: string): string | undefined {
  if (/^(\/|[a-z]:[\\/]?)$/i.test(path)) return undefined
  return splitTyped(inside(path).slice(0, -1)).folder
}

/** Names that start with the prefix in any letter case. Typing a dot shows hidden ones. */
export function matching(names: readonly string[], prefix: string, showHidden: boolean): string[] {
  const start = prefix.toLowerCase()
  return names.filter(
    (name) =>
      name.toLowerCase().startsWith(start) && (showHidden || start || !name.startsWith('.')),
  )
}

/** What Tab makes of the text: the only match, or as much as all the matches share. */
export function completed(typed: string, matches: readonly string[]): string {
  const { folder, prefix } = splitTyped(typed)
  const [first] = matches
  if (first === undefined || prefix === '') return typed
  if (matches.length === 1) return inside(folder + first)
  let shared = ''
  for (const letter of first) {
    if (!matches.every((name) => name.startsWith(shared + letter))) break
    shared += letter
  }
  return shared.length > prefix.length ? folder + shared : typed
}
