import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { listAliases } from '../../src/ssh/aliases.ts'
import { parseSshCommandLine, splitWords } from '../../src/ssh/command-line.ts'
import { quote, tempFolder } from '../support/basics.ts'
import { Random } from '../support/random.ts'

test('aliases are listed in order, through Include, without patterns', async () => {
  const folder = tempFolder()
  mkdirSync(join(folder, 'more hosts'))
  const files = {
    config:
      '\uFEFFHost one two # old\r\n HostName not-an-alias\r\nHost *\r\n  include "more hosts/*" absent\r\nhost="last" *.lab !no\r\n#Host hidden\r\n',
    'more hosts/b': `Host b one\nInclude ${folder}/config`,
    'more hosts/a': 'Host = a\nHost "unclosed',
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  assert.deepEqual(await listAliases(join(folder, 'config')), ['one', 'two', 'a', 'b', 'last'])
  assert.deepEqual(await listAliases(join(folder, 'absent')), [])
})

test('a pasted ssh command keeps what reaches the host, and reports the rest', () => {
  const line = `$ ssh -Ap2222 -i "C:\\My Keys\\id" \\\r\n -L 80:db:80 me@box -t -o 'ProxyCommand=nc %h %p' tmux a\n`
  assert.deepEqual(parseSshCommandLine(line), {
    login: 'me@box',
    sshArgs: ['-A', '-p', '2222', '-i', 'C:\\My Keys\\id', '-o', 'ProxyCommand=nc %h %p'],
    enter: [],
    ignored: ['-L 80:db:80', '-t', 'tmux a'],
  })
  assert.throws(() => parseSshCommandLine('ssh -p 22'), /names no host/)
  assert.throws(() => parseSshCommandLine('ssh -i "key box'), /never closed/)
  assert.throws(() => parseSshCommandLine('ssh --port 22 box'), /no option --port/)
})

test('words quoted for a shell come back unchanged', () => {
  const random = new Random()
  for (let round = 0; round < 500; round++) {
    const words = Array.from({ length: random.int(0, 4) }, () => random.text(random.int(0, 8)))
    assert.deepEqual(splitWords(words.map(quote).join(' ')), words)
  }
})
