import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { WorkspaceFileSearch } from '@deepseek-ai/dsh-file-reference-local'
import { MentionIndex } from '../../src/dsh/session/mention-index.ts'
import { tempFolder } from '../support/basics.ts'
import { Random } from '../support/random.ts'

test('a name is completed as dsh completes it in a local folder', async () => {
  const random = new Random()
  const folder = () => random.pick(['src', 'Lib', '.github', 'docs', 'a b', '中文'])
  const files = new Set(
    Array.from({ length: 400 }, () => {
      const folders = Array.from({ length: random.int(0, 3) }, folder)
      return [...folders, `${random.text(random.int(1, 5), 'abcS')}.ts`].join('/')
    }),
  )
  const root = tempFolder()
  for (const file of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true })
    writeFileSync(join(root, file), '')
  }
  const local = new WorkspaceFileSearch(root, {
    maxResults: 20,
    maxEntries: 10_000,
    excludedDirectories: [],
  })
  const index = MentionIndex.ofFiles([...files])
  const typed = Array.from({ length: 200 }, () => random.text(random.int(1, 4), 'abcsL.中'))
  for (const query of ['src', 'lib', '.git', 'nothing', ...typed]) {
    assert.deepEqual(
      index.search(query),
      await local.list(query, new AbortController().signal),
      query,
    )
  }
})
