import type { ToolCall } from '../../support/model.ts'
import { HERE, type Case } from './case.ts'

const editor = (command: string, path: string, more = {}): ToolCall => [
  'str_replace_editor',
  { command, path: `${HERE}/${path}`, ...more },
]

export const EDITOR: Case[] = [
  {
    name: 'str_replace_editor creates, views, replaces and inserts',
    steps: [
      editor('create', 'sub/a.py', { file_text: 'one\n\ttwo\nthree\n' }),
      editor('view', 'sub/a.py'),
      editor('str_replace', 'sub/a.py', { old_str: 'two', new_str: '2' }),
      editor('insert', 'sub/a.py', { insert_line: 1, new_str: 'between' }),
      editor('view', 'sub/a.py', { view_range: [2, 3] }),
    ],
    shows: /between/,
  },
  {
    name: 'str_replace_editor reports its errors',
    files: { a: 'x x\n', crlf: 'a\r\nb\r\n' },
    steps: [
      editor('create', 'a', { file_text: 'again' }),
      editor('view', 'missing'),
      editor('str_replace', 'a', { old_str: 'x x', new_str: 'unread' }),
      editor('view', 'a', { view_range: [5, 9] }),
      editor('view', 'a'),
      editor('str_replace', 'a', { old_str: 'x', new_str: 'y' }),
      editor('insert', 'a', { insert_line: 99, new_str: 'y' }),
      editor('str_replace', '', { old_str: 'x', new_str: 'y' }),
      editor('view', 'crlf'),
      editor('str_replace', 'crlf', { old_str: 'b', new_str: 'c\nd' }),
      ['str_replace_editor', { command: 'view', path: 'a' }],
    ],
    shows: /already exists/,
  },
  {
    name: 'str_replace_editor lists a folder',
    files: {
      'b/c/d/deep': '',
      'B file': '',
      '.hidden': '',
      'node_modules/x': '',
      é: '',
      '-dash': '',
      'new\nline': '',
    },
    setup: 'mkdir empty; mkfifo pipe; ln -s b to-folder; ln -s é to-file; ln -s nowhere dangling',
    steps: [editor('view', ''), editor('view', 'empty'), editor('view', 'to-folder')],
    shows: /B file/,
  },
  {
    name: 'str_replace_editor lists a folder with a name that is not UTF-8',
    hasNamesNotUtf8: true,
    files: { plain: '' },
    setup: `touch "$(printf 'bad\\377')"`,
    steps: [editor('view', '')],
    // Node cannot stat that name, so stock dsh does not know its type.
    stable: (answer) => answer.replace('?\t', 'f\t'),
    shows: /plain/,
  },
]
