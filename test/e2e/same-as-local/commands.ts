import type { ToolCall } from '../../support/model.ts'
import { bash, grep, HERE, JOB, read, SPILL, type Case } from './case.ts'

const background = (command: string): ToolCall => bash(command, { run_in_background: true })
const awaitJob: ToolCall = ['job_output', { job_id: JOB, wait: true, timeout_ms: 30_000 }]
const untilExists = (name: string): string => `until [ -e ${name} ]; do sleep 0.02; done`
/** For cases that look at other processes, which a sandbox may hide. */
const mode = 'danger-full-access'

export const COMMANDS: Case[] = [
  {
    name: 'runs as the user, on the machine, in the folder',
    setup: 'mkdir "a b"; ln -s "a b" link',
    steps: [
      ['bash', { command: 'pwd; uname -n; id -un; echo $HOME; umask', description: 'Look around' }],
      ...['a b', 'link', `${HERE}/a b/`, '/etc', '..'].map((workdir) =>
        bash('pwd; pwd -P', { workdir }),
      ),
    ],
    shows: /\/srv\/app\ndevbox\ndev/,
  },
  {
    name: 'fails in a folder that is not there',
    files: { file: '' },
    steps: [bash('touch ran', { workdir: 'missing' }), bash('touch ran', { workdir: 'file' })],
    // Stock dsh passes on Node's "spawn bwrap ENOENT".
    stable: (answer) => answer.replace(/^Error.*/s, 'Error'),
    shows: /Error/,
  },
  {
    name: 'reports exit codes and both streams',
    steps: [0, 1, 2, 126, 127, 130, 137, 255].map((code) =>
      bash(`echo out; echo err >&2; exit ${code}`),
    ),
    shows: /exit code: 255/,
  },
  {
    name: "reports the shell's own errors",
    files: { plain: 'x' },
    steps: ['no-such-program', './plain', 'if then', 'true', 'exec >&- 2>&-; exit 3'].map(
      (command) => bash(command),
    ),
    shows: /command not found/,
  },
  {
    name: 'passes any command text unchanged',
    steps: [
      bash(`printf '%s|' 'a b' "it's" '$HOME' '!!' '\\n' "中🙂" ''`),
      bash("cat <<'EOF'\nline $1 `x`\n\tEOF\nEOF\necho $0 $#"),
      bash('echo one\r\necho two # comment\n\n'),
      bash(`echo ${'x'.repeat(100_000)} | wc -c`),
    ],
    shows: /100001/,
  },
  {
    name: 'returns any output bytes',
    steps: [
      "printf 'a\\0b'",
      "printf '\\377\\376ok'",
      "printf 'a\\r\\nb\\r'",
      "printf '\\n\\n\\n'",
      "printf '\\033[1mx'",
      "printf '\\344\\270'; sleep 0.1; printf '\\255'",
    ].map((command) => bash(command)),
    shows: /中/,
  },
  {
    name: 'gives a command no input and no terminal',
    steps: [bash('cat; echo $?; for fd in 0 1 2; do test -t $fd; echo $?; done')],
    shows: /0\n1\n1\n1/,
  },
  {
    name: "sets dsh's variables, and keeps none from one command to the next",
    steps: [
      bash('export KEPT=1; cd /; echo "$NO_COLOR $TERM $PAGER $GIT_PAGER"'),
      bash('echo "[$KEPT$DEEPSEEK_API_KEY]"; pwd'),
    ],
    shows: /1 dumb cat/,
  },
  {
    name: 'starts a command with default signal handling',
    steps: [
      bash('grep -E "^Sig(Ign|Blk)" /proc/self/status'),
      bash('yes | head -1; echo ${PIPESTATUS[0]}'),
      bash("sh -c 'kill -INT $$; echo survived'; echo $?"),
    ],
    shows: /141/,
  },
  {
    name: 'ends the whole tree at a time-out',
    mode,
    steps: [
      bash('echo before; sleep 987 & sleep 987', { timeoutMs: 1500 }),
      bash("while grep -qsa '^sleep.987' /proc/[0-9]*/cmdline; do sleep 0.05; done; echo gone", {
        timeoutMs: 15_000,
      }),
    ],
    shows: /before.*timed out.*gone/s,
  },
  {
    name: 'times out inside the sandbox',
    steps: [bash('echo before; sleep 60', { timeoutMs: 1500 })],
    shows: /timed out/,
  },
  {
    name: 'survives a command that signals its own group',
    mode,
    steps: [bash('trap "" TERM; kill 0; echo on'), bash('echo still here')],
    shows: /still here/,
  },
  {
    name: 'returns while a child still holds the output',
    steps: [bash('sleep 20 & echo started')],
    shows: /started/,
  },
  {
    name: 'keeps output that does not fit, for the model to read',
    steps: [bash('seq 1 200000'), read(SPILL, { offset: 100, limit: 2 })],
    // How much of the tail fits depends on the length of the path in the notice.
    stable: (answer) =>
      answer.match(/^200000$|^\d+: \d+$|full output: <spill>/gm)?.join() ?? answer,
    shows: /200000,full output: <spill>\n100: 100/,
  },
  {
    name: 'keeps the whole of a loud command',
    steps: [bash('seq 1 5000; seq 1 3000 >&2')],
    shows: /5000\n.*3000/s,
  },
  {
    name: 'keeps a long search result, for the model to read',
    setup: 'seq 1 600 | sed "s/^/hit /" >many',
    steps: [grep('hit'), read(SPILL, { offset: 595 })],
    shows: /hit 600/,
  },
  {
    name: 'runs a background job to its end',
    steps: [background('echo out; echo err >&2; echo x >made; exit 7'), awaitJob, awaitJob],
    shows: /exit code: 7/,
  },
  {
    name: "gives a job's output once, as it comes",
    steps: [
      background(`echo first; touch said; ${untilExists('go')}; echo second`),
      { outside: `${untilExists('said')}; sleep 0.2` },
      ['job_output', { job_id: JOB }],
      bash('touch go'),
      awaitJob,
    ],
    shows: /first.*running.*second/s,
  },
  {
    name: 'kills a job',
    steps: [
      background('touch started; sleep 600; touch never'),
      { outside: untilExists('started') },
      ['job_kill', { job_id: JOB }],
      awaitJob,
      ['job_output', { job_id: 'bash-999' }],
    ],
    shows: /killed/,
  },
  {
    name: 'runs commands sent together',
    steps: [
      { together: Array.from({ length: 12 }, (_, index) => bash(`echo ${index} | tee -a log`)) },
    ],
    shows: /11/,
  },
]
