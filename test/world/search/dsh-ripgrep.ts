import { createRequire } from 'node:module'
import { packagedPath } from '../../../src/packaged.ts'

/** The ripgrep that dsh packages. */
export const ripgrep = createRequire(`${packagedPath('.cache/dsh')}/node_modules/.pnpm/`)(
  '@vscode/ripgrep',
).rgPath

const rest = (path) => (path === undefined ? [] : ['--', path])

/** The arguments that dsh's grep tool gives it. */
export const grep = (pattern, { path, include } = {}) => [
  '--no-config',
  '--json',
  `--regexp=${pattern}`,
  ...(include === undefined ? [] : [`--glob=${include}`]),
  ...rest(path),
]

/** The arguments that dsh's glob tool gives it. */
export const glob = (pattern, path) => [
  '--no-config',
  '--files',
  `--glob=${pattern}`,
  '--sort=modified',
  '--no-ignore',
  '--hidden',
  ...['.git', '.svn', '.hg', '.bzr', '.jj', '.sl'].flatMap((name) => [
    `--glob=!**/${name}`,
    `--glob=!**/${name}/**`,
  ]),
  ...rest(path),
]
