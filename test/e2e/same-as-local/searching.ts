import { read, bash, SPILL, byCause, glob, grep, HERE, type Case } from './case.ts'

const files = {
  'README.md': '# Title\nTODO: write\n',
  'src/main.ts': 'export function main() {\n  return 42 // TODO\n}\n',
  'src/deep/util.test.ts': "test('café', () => {})\r\n// todo later\r\n",
  'src/view.tsx': 'const price = "$5.00"',
  '.hidden/note.md': 'TODO hidden\n',
  'a b/-c:d.txt': 'TODO: odd name\n',
  'data.bin': 'TODO\0binary',
}

export const SEARCHING: Case[] = [
  {
    name: 'a long result is there for grep and for commands',
    // Stock dsh's sandbox hides its own spills from commands.
    mode: 'danger-full-access',
    setup: 'seq 1 600 | sed "s/^/hit /" >many',
    steps: [
      grep('hit'),
      grep('hit 59.$', { path: SPILL }),
      grep('hit [1-4]'),
      bash(`tail -n 2 ${SPILL}`),
      read(SPILL, { limit: 2 }),
    ],
    shows: /Line 599: hit 599[^]*Line 499: hit 499\s+<path>[^]*Found 444/,
  },
  {
    name: 'greps a tree, a folder and a file',
    files,
    steps: ['.', 'src', 'src/', `${HERE}/src`, 'src/main.ts', '.hidden', 'a b'].map((path) =>
      grep('TODO', { path }),
    ),
    shows: /return 42/,
  },
  {
    name: 'greps with regular expressions',
    files,
    steps: [
      '\\d+',
      '(?i)todo',
      '^export|^const',
      '\\bmain\\b',
      '\\$5\\.0{2}',
      'caf.',
      'later$',
      '\\w+\\(\\)\\s*\\{',
      '[[:upper:]]{4}',
      '--',
      'absent',
    ].map((pattern) => grep(pattern)),
    shows: /café/,
  },
  {
    name: 'greps only the files included',
    files,
    steps: ['*.ts', '*.{md,tsx}', '**/deep/*', '*.none'].map((include) => grep('.', { include })),
    shows: /price/,
  },
  {
    name: 'greps long lines and text that is not UTF-8',
    files: {
      long: `${'x'.repeat(5000)} hit\n`,
      latin1: Buffer.from('hit caf\xe9\n', 'latin1'),
      bom: '\ufeffhit\n',
    },
    steps: [grep('hit'), grep('^hit')],
    shows: /bom/,
  },
  {
    name: 'says why a search fails',
    files,
    steps: [
      grep('('),
      grep('x', { path: 'missing' }),
      glob('['),
      glob('*', { path: 'missing' }),
      grep(''),
    ],
    // The rest is ripgrep's wording, which differs between its versions.
    stable: (answer) => answer.replace(/^(Error: [^:(]*).*/s, '$1'),
    shows: /Error/,
  },
  {
    name: 'globs, oldest first',
    files,
    steps: [
      ...['*', '*.ts', '**/*.{md,tsx}', '**/src/*', '?????.*', '*.none'].map((pattern) =>
        glob(pattern),
      ),
      glob('*.ts', { path: `${HERE}/src` }),
    ],
    shows: /util\.test\.ts/,
  },
  {
    name: 'follows ignore rules',
    files: {
      '.git/config': 'hit\n',
      '.gitignore': 'build/\n*.log\n!keep.log\n/top\n',
      '.ignore': 'vendored\n',
      'sub/.gitignore': 'local*\r\n',
      ...Object.fromEntries(
        ['build/a', 'a.log', 'keep.log', 'top', 'sub/top', 'sub/local1', 'vendored/a', 'plain'].map(
          (name) => [name, 'hit\n'],
        ),
      ),
    },
    steps: [grep('hit'), grep('hit', { path: 'build' }), grep('hit', { path: 'sub' }), glob('*')],
    shows: /keep\.log/,
  },
  {
    name: 'searches past symlinks, loops and pipes',
    files: { 'real/a': 'hit\n' },
    setup:
      'ln -s real dir; ln -s real/a link; ln -s .. real/up; ln -s nowhere dangling; mkfifo pipe',
    steps: [grep('hit'), glob('*'), grep('hit', { path: 'dir' }), grep('hit', { path: 'link' })],
    shows: /real\/a/,
  },
  {
    name: 'searches the workspace when no path is given',
    files: { 'only-one.rare': 'a rare phrase\n' },
    steps: [
      ['grep', { pattern: 'a rare phrase', include: '*.rare' }],
      ['glob', { pattern: '*.rare' }],
    ],
    shows: /a rare phrase/,
  },
  {
    name: 'searches names with a line break, a quote or a leading dash',
    files: {
      'new\nline': 'hit\n',
      "it's": 'hit\n',
      '-n': 'hit\n',
      'back\\slash': 'hit\n',
      '中文/é': 'hit\n',
    },
    steps: [grep('hit'), glob('*'), grep('hit', { path: '中文' })],
    shows: /back\\slash/,
  },
  {
    name: 'fails a search that meets an unreadable folder',
    files: { a: 'hit\n', 'shut/b': 'hit\n' },
    setup: 'chmod 0 shut',
    steps: [grep('hit'), glob('*')],
    stable: byCause,
    shows: /permission denied/,
  },
]
