import assert from 'node:assert/strict'
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Random } from '../../support/random.ts'
import { StockTools, TOOL_SETS, TOOLS, tree } from './compare.ts'
import { glob, grep } from './dsh-ripgrep.ts'

test('patterns that make a backtracking engine hang are answered', async () => {
  const root = tree({ ['a'.repeat(200)]: `${'a'.repeat(5_000)}!\n` })
  const tools = new StockTools(TOOL_SETS.GNU)
  for (const pattern of ['(a+)+\\B$', '(a|aa)*\\b\\b!', '(\\w*)*\\<!'])
    await tools.agrees(root, grep(pattern))
  assert.deepEqual(await tools.agrees(root, glob(`${'*a'.repeat(30)}[!a]`)), [])
})

test('what only ripgrep can do is refused, not guessed at', async () => {
  const root = tree({ a: 'a\n' })
  const tools = new StockTools(TOOL_SETS.GNU)
  for (const pattern of ['(?-u:\\xff)', '(?-u).', '(?-u)\\B', '(?R)a$'])
    await assert.rejects(tools.search(root, grep(pattern)), /regex parse error[^]*needs ripgrep/)
  await assert.rejects(tools.search(root, grep('((a{999}){999}){999}')), /size limit/)
  await assert.rejects(tools.search(root, grep('('.repeat(5_000))), /nesting limit/)
  await assert.rejects(tools.search(root, [...grep('a'), '--multiline']), /multiline/)
  assert.equal(tools.replies.length, 0)
})

test('an abort stops slow matching on the hub', async () => {
  const root = tree({ a: new Random().text(2_000_000, 'ab') })
  const tools = new StockTools(TOOL_SETS.GNU)
  const stop = new AbortController()
  const run = tools.run.bind(tools)
  tools.run = (...args) => run(...args).finally(() => setTimeout(() => stop.abort(), 50))
  const search = tools.search(root, grep('(a[ab]{2000}\\b\\B)?\\b\\B', { path: 'a' }), {
    signal: stop.signal,
  })
  await assert.rejects(search, { name: 'AbortError' })
})

test('too much output is flagged, and a flood from an ignored folder is learnt from', async () => {
  const flood = `hit ${'x'.repeat(1_000)}\n`.repeat(6_000)
  const root = tree(
    Object.fromEntries('abcdef'.split('').map((name) => [`deep/gen/${name}`, flood])),
  )
  const tools = new StockTools(TOOL_SETS.GNU)
  assert.ok((await tools.search(root, grep('hit'))).truncated)
  const one = await tools.search(root, grep('hit', { path: 'deep/gen/a' }), { maxBytes: 5_000 })
  assert.ok(one.truncated && one.stdout.length <= 5_000)
  tree({ 'deep/.ignore': 'gen\n', wanted: 'hit\n' }, root)
  assert.deepEqual(await tools.agrees(root, grep('hit')), ['wanted:1:hit'])
})

for (const name of ['GNU', 'BusyBox', 'Debian ripgrep']) {
  test(`${name}: an answer that would pass dsh's cap stays on the machine`, async () => {
    const lines = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('\n')
    const root = tree({
      flood: lines(30_000, (n) => `hit ${n} of a log`),
      near: lines(30_000, (n) => (n % 64 === 0 ? `hit ${n}` : `white ${n}`)),
    })
    const tools = new StockTools(TOOL_SETS[name])
    const search = (path) => tools.search(root, grep('\\bhit\\b', { path }), { maxBytes: 2e6 })
    assert.ok((await search('flood')).truncated)
    assert.ok(Buffer.concat(tools.replies).length < 20_000)
    // To stock tools, every line of this one may be a match.
    assert.equal(String((await search('near')).stdout).match(/"match"/g).length, 469)
  })
}

test('a missing tool is an error, not an empty answer', async () => {
  const root = tree({ 'a/b': 'hit\n' })
  const home = tree({ '.gitconfig': '' })
  for (const missing of TOOLS.filter((tool) => tool !== 'sh')) {
    const bin = join(tree({}), 'bin')
    mkdirSync(bin)
    for (const tool of TOOLS) if (tool !== missing) symlinkSync(`/usr/bin/${tool}`, join(bin, tool))
    const args = missing === 'stat' ? glob('*') : grep('hit')
    await assert.rejects(
      new StockTools(bin, { home }).search(root, args),
      new RegExp(`${missing}'?: `),
    )
  }
})
