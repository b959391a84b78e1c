import { AS_IS, byCause, HERE, read, type Case } from './case.ts'

export const READING: Case[] = [
  {
    name: 'reads by relative, absolute and untidy paths',
    files: { 'src/a.ts': 'one\ntwo\n' },
    steps: [
      'src/a.ts',
      `${HERE}/src/a.ts`,
      'src//./../src/a.ts',
      'gone/../src/a.ts',
      'src/a.ts/',
    ].map((path) => read(path)),
    shows: /2: two/,
  },
  {
    name: 'reads a window of a file',
    setup: 'seq 1 5000 >n',
    steps: [
      read('n'),
      read('n', { offset: 4990 }),
      read('n', { offset: 7, limit: 2 }),
      read('n', { offset: 9000 }),
    ],
    shows: /4990: 4990/,
  },
  {
    name: 'reads empty, unterminated, CRLF, CR and BOM files',
    files: {
      empty: '',
      open: 'no newline',
      crlf: 'a\r\nb\r\n',
      cr: 'a\rb\r',
      bom: '\ufeffmarked\n',
      blank: '\n\n\n',
    },
    steps: ['empty', 'open', 'crlf', 'cr', 'bom', 'blank'].map((name) => read(name)),
    shows: /marked/,
  },
  {
    name: 'refuses to read what is not text',
    files: {
      nul: 'a\0b',
      'late-nul': `${'text\n'.repeat(3000)}\0`,
      latin1: Buffer.from('caf\xe9\n', 'latin1'),
      utf16: Buffer.from('\ufeffwide\n', 'utf16le'),
      'cut-short': Buffer.from('中').subarray(0, 2),
    },
    steps: ['nul', 'late-nul', 'latin1', 'utf16', 'cut-short'].map((name) => read(name)),
    shows: /binary/,
  },
  {
    name: 'reads long lines, and characters that straddle a chunk',
    files: { long: `${'x'.repeat(300_000)}\nend\n`, wide: '中文🙂 text\n'.repeat(40_000) },
    steps: [read('long'), read('wide', { offset: 39_990 })],
    shows: /40000: 中文🙂/,
  },
  {
    name: 'reads windows of files too large to fetch',
    setup: `seq 1 40000 >plain; { cat plain; printf open; } >open; sed 's/$/\\r/' plain >crlf
      printf '\\357\\273\\277%s\\n' $(cat plain) >boms; { cat plain; printf 'a\\0b\\nend\\n'; } >nul
      head -c 200000 /dev/zero | tr '\\0' '\\n' >blank`,
    steps: ['plain', 'open', 'crlf', 'boms', 'nul', 'blank'].flatMap((name) => [
      read(name, { limit: 2 }),
      read(name, { offset: 39_999, limit: 4 }),
      read(name, { offset: 40_001 }),
      read(name, { offset: 200_001 }),
    ]),
    shows: /1-2 of 40000[^]*40001: open[^]*40002: end[^]*out of range/,
  },
  {
    name: 'cuts the lines of a window where dsh does',
    files: Object.fromEntries(
      ['x', 'é', '中', '🙂'].map((letter, index) => {
        const lengths = Array.from(
          { length: 60 },
          (_, n) => [999, 1000, 1001, 1999, 2000, 2001, 7000][n % 7],
        )
        return [
          `f${index}`,
          lengths.map((length, n) => 'a'.repeat(n % 3) + letter.repeat(length)).join('\r\n'),
        ]
      }),
    ),
    setup:
      'for n in 0 1 2 3; do cat f$n f$n >g$n; done; head -c 1200 f0 | fold -w 100 >wide; for n in $(seq 200); do cat wide; done >rows',
    steps: [
      ...['g0', 'g1', 'g2', 'g3'].flatMap((name) => [read(name), read(name, { offset: 115 })]),
      read('rows'),
    ],
    shows: /line truncated[^]*Output capped/,
  },
  {
    name: 'refuses a large file that is not text outside the window',
    setup: `seq 1 40000 >n; { printf '\\0'; cat n; } >binary
      for bad in 351 300200 355240200 364220200200 344270; do
        { cat n; echo 中文; printf "$(echo $bad | sed 's/.../\\\\&/g')"; } >$bad
      done; { cat n; printf '\\364\\217\\277\\277\\355\\237\\277\\340\\240\\200\\302\\200\\n'; } >good`,
    steps: ['binary', '351', '300200', '355240200', '364220200200', '344270', 'good'].map((name) =>
      read(name, { offset: 5, limit: 1 }),
    ),
    shows: /binary file(\n.*invalid UTF-8 text){5}\n[^]*5: 5/,
  },
  {
    name: 'streams a large file',
    setup: 'seq 1 2000000 >big',
    steps: [read('big', { limit: 3 }), read('big', { offset: 1_999_999 })],
    shows: /2000000: 2000000/,
  },
  {
    name: 'says why a path cannot be read',
    files: { file: 'x', secret: 'x', 'shut/in': 'x' },
    setup: 'mkdir folder; mkfifo pipe; chmod 0 secret shut',
    steps: ['missing', 'no/such/file', 'folder', 'file/below', 'pipe', '/dev/null', '', ' '].map(
      (path) => read(path),
    ),
    shows: /not found/,
  },
  {
    name: 'says that a read is not permitted',
    files: { secret: 'x', 'shut/in': 'x' },
    setup: 'chmod 0 secret shut',
    steps: [read('secret'), read('shut/in'), read('/etc/shadow')],
    stable: byCause,
    shows: /permission denied/i,
  },
  {
    name: 'refuses impossible names',
    steps: [read('n'.repeat(300)), read('a\0b')],
    stable: byCause,
    shows: /too long/,
  },
  {
    name: 'reads through symlinks',
    files: { 'real/deep/a': 'target\n', 'real/b': 'beside\n', b: 'lexical\n' },
    setup:
      'ln -s real/deep/a link; ln -s link chain; ln -s real/deep dir; ln -s "$PWD/b" absolute; ln -s nowhere dangling',
    steps: ['link', 'chain', 'dir/a', 'dir/../b', 'absolute', 'dangling'].map((path) => read(path)),
    shows: /target/,
  },
  {
    name: 'stops at a symlink loop',
    setup: 'ln -s loop loop',
    steps: [read('loop'), read('loop/below')],
    stable: byCause,
    shows: /symbolic links/,
  },
  {
    name: 'reads files whose size is given as zero',
    steps: [read('/proc/sys/kernel/hostname'), read('/proc/sys/kernel/ostype')],
    shows: /devbox/,
  },
  {
    name: 'sees a change made a moment ago',
    files: { a: 'first\n' },
    steps: [
      read('a'),
      { outside: 'echo later >a' },
      read('a'),
      { outside: 'rm a' },
      read('a'),
      { outside: 'echo again >a' },
      read('a'),
    ],
    shows: /later.*not found.*again/s,
  },
  {
    name: 'reads many files at once',
    setup: 'for n in $(seq 1 20); do echo "file $n" >$n; done',
    steps: [{ together: Array.from({ length: 21 }, (_, index) => read(`${index + 1}`)) }],
    shows: /file 20/,
  },
  {
    name: 'loads nested instructions after a read by relative path',
    files: {
      'pkg/AGENTS.md': 'Use tabs here.\n',
      'pkg/lib/CLAUDE.md': 'And be brief.\n',
      'pkg/lib/a.ts': 'x\n',
    },
    steps: [
      read('pkg/lib/a.ts'),
      { outside: 'echo Use spaces here. >pkg/AGENTS.md' },
      read('pkg/lib/a.ts'),
    ],
    shows: /Use tabs here.*be brief.*Use spaces/s,
  },
  {
    name: 'loads nested instructions after a read by absolute path',
    files: { 'pkg/AGENTS.md': 'Found by absolute path.\n', 'pkg/a.ts': 'x\n' },
    steps: [read(`${HERE}/pkg/a.ts`)],
    shows: /Found by absolute path/,
  },
  {
    name: 'takes a tilde or a variable in a path literally',
    steps: ['~', '~/.bashrc', '$HOME/x'].map((path) => read(AS_IS + path)),
    shows: /\/srv\/app\/~.*not found/,
  },
]
