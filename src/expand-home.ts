import hubRules from 'node:path'

/**
 * Puts `home` in place of a leading `~`. `~user` is an ordinary name, and so is `~\x` unless
 * `sep` says that the path is one of Windows.
 */
export function expandHome(path: string, home: string, sep: string = hubRules.sep): string {
  const isUnderHome = path === '~' || path.startsWith('~/') || path.startsWith(`~${sep}`)
  return isUnderHome ? home + path.slice(1) : path
}
