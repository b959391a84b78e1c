import { bash, edit, grep, HERE, read, write, type Case } from './case.ts'

const escalate = { sandbox_permissions: 'danger-full-access', justification: 'A test' }
/** Outside the workspace, and writable by the account. */
const OUTSIDE = '/home/dev/outside'
const setup = `mkdir -p ${OUTSIDE}; echo old >${OUTSIDE}/a`
const look = bash(`ls ${OUTSIDE}; cat ${OUTSIDE}/a`)

export const PERMISSIONS: Case[] = [
  {
    name: 'workspace-write keeps file tools inside the workspace',
    setup: `${setup}; mkdir -p ${OUTSIDE}/sub`,
    steps: [
      write(`${OUTSIDE}/new`, 'x'),
      write(`../../..${OUTSIDE}/deep/new`, 'x'),
      write('/srv/app-twin/new', 'x'),
      read(`${OUTSIDE}/a`),
      edit(`${OUTSIDE}/a`, 'old', 'new'),
      ['str_replace_editor', { command: 'create', path: `${OUTSIDE}/made`, file_text: 'x' }],
      look,
    ],
    shows: /denied under workspace-write/,
  },
  {
    name: 'workspace-write is not fooled by symlinks',
    setup: `${setup}; ln -s ${OUTSIDE} dir; ln -s ${OUTSIDE}/a link; ln -s "$PWD" ${OUTSIDE}/back`,
    steps: [
      write('dir/new', 'x'),
      read('link'),
      edit('link', 'old', 'new'),
      write(`${OUTSIDE}/back/inside`, 'x'),
      bash('echo x >link'),
      look,
    ],
    shows: /denied under workspace-write.*Created/s,
  },
  {
    name: 'workspace-write confines commands',
    setup,
    steps: [
      bash(`echo x >${OUTSIDE}/new`),
      bash('echo x >inside; echo x >/dev/null; f=$(mktemp) && rm "$f"'),
      look,
    ],
    shows: /denied under workspace-write/,
  },
  {
    name: 'workspace-write lets file tools use /tmp',
    steps: [
      write('/tmp/same-as-local', 'x'),
      edit('/tmp/same-as-local', 'x', 'y'),
      { outside: 'mv /tmp/same-as-local .' },
    ],
    shows: /updated/,
  },
  {
    name: 'escalation fails with nobody to approve it',
    setup,
    steps: [write(`${OUTSIDE}/new`, 'x', escalate), bash(`echo x >${OUTSIDE}/new`, escalate), look],
    shows: /approval/,
  },
  {
    name: 'read-only refuses every write, and still reads',
    mode: 'read-only',
    files: { a: 'old\n' },
    steps: [
      read('a'),
      edit('a', 'old', 'new'),
      write('sub/new', 'x'),
      write('/tmp/read-only', 'x'),
      ['str_replace_editor', { command: 'create', path: `${HERE}/made`, file_text: 'x' }],
      bash('echo x >new'),
      bash('echo x >/tmp/read-only'),
      bash('cat a >/dev/null; cat a'),
      grep('old'),
    ],
    shows: /denied under read-only/,
  },
  {
    name: 'danger-full-access leaves it to the account',
    mode: 'danger-full-access',
    setup,
    steps: [
      write(`${OUTSIDE}/new`, 'x'),
      bash(`echo x >${OUTSIDE}/other`),
      bash('echo x >/etc/new'),
      look,
    ],
    shows: /new\nother/,
  },
]
