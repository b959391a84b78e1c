import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { StockTools, TOOL_SETS, tree } from './compare.ts'
import { glob, grep } from './dsh-ripgrep.ts'

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le')
const filler = (bytes) => 'filler line ...\n'.repeat(bytes / 16)
const crawled = (tools, text) => tools.replies.some((reply) => reply.includes(text))

for (const [name, path] of Object.entries(TOOL_SETS)) {
  test(`${name}: encodings, line endings and binary files`, async () => {
    const files = {
      crlf: 'hit\r\nhit',
      bom: '\ufeffhit\n',
      little: utf16('one\r\nhit é\n'),
      big: utf16('hit 中\n').swap16(),
      latin1: Buffer.from('hit \xe9\n', 'latin1'),
      binary: 'hit one\nx\0hit\nhit\n',
      late: `hit early\n${filler(300_000)}\0\nhit late\n`,
      large: `${filler(9_000_000)}hit\n`,
      empty: '',
    }
    const root = tree(files)
    const tools = new StockTools(path)
    assert.equal((await tools.agrees(root, grep('hit'))).length, 8)
    rmSync(join(root, 'large'))
    for (const pattern of ['^hit', 'hit$', 'hit.$', '中', '(?i)É'])
      await tools.agrees(root, grep(pattern))
    for (const file of Object.keys(files)) await tools.agrees(root, grep('hit', { path: file }))
    assert.deepEqual(await tools.agrees(root, grep('x.hit', { path: 'binary' })), [
      'binary:2:x\0hit',
    ])
  })

  test(`${name}: odd names, links and special files`, async () => {
    const names = [
      '-n',
      'a b',
      'a:1:b',
      'a',
      'new\nline',
      'tail\n/x',
      "it's",
      '$(x)',
      '*',
      '\\',
      '==> a <==',
      '!',
    ]
    const root = tree(Object.fromEntries([...names, '-d/x', '(/x'].map((file) => [file, 'hit\n'])))
    // .NET cannot name a file that is not UTF-8.
    writeFileSync(
      Buffer.from(`${root}/bad${name === 'PowerShell' ? '' : '\xff'}`, 'latin1'),
      'hit\n',
    )
    symlinkSync('.', join(root, 'loop'))
    symlinkSync('a', join(root, 'link'))
    symlinkSync('gone', join(root, 'dangling'))
    execFileSync('mkfifo', [join(root, 'fifo'), join(root, '.ignore-me')])
    const tools = new StockTools(path)
    assert.equal((await tools.agrees(root, grep('hit'))).length, 15)
    await tools.agrees(root, glob('*'))
    for (const target of [
      ...names,
      '-d',
      '(',
      'loop',
      'link',
      'dangling',
      'missing',
      'a/',
      '-d/..',
    ]) {
      await tools.agrees(root, grep('hit', { path: target, include: 'x' }))
      await tools.agrees(root, glob('x', target))
    }
    if (tools.rg) return
    await assert.rejects(tools.search(root, grep('x', { path: 'fifo' })), /not a regular file/)
  })

  test(`${name}: glob lists the oldest file first, to a fraction of a second`, async () => {
    const times = { c: 5, 'd/a': 999_999_999, b: 1.7e9 + 0.25, 'd/e': 1.7e9 + 0.5, a: 1.8e9 }
    const root = tree({ a: '', b: '', c: '', 'd/a': '', 'd/e': '', '.git/HEAD': '' })
    for (const [file, time] of Object.entries(times)) utimesSync(join(root, file), time, time)
    const { stdout } = await new StockTools(path).search(root, glob('*'))
    assert.deepEqual(stdout.toString().trim().split('\n'), Object.keys(times))
  })

  test(`${name}: git's ignore files count only in a repository, work trees included`, async () => {
    const home = tree({ '.config/git/ignore': 'global\n', other: 'named\n' })
    const hits = (folder) =>
      ['plain', 'global', 'named', 'excluded', 'ignored'].map((file) => [
        `${folder}/${file}`,
        'hit\n',
      ])
    const root = tree({
      ...Object.fromEntries(['loose', 'repo', 'repo/nested', 'linked', 'jj'].flatMap(hits)),
      'loose/.gitignore': 'ignored\n',
      'repo/.gitignore': '\ufeffignored \r\n',
      'repo/.git/info/exclude': 'excluded',
      'repo/.git/worktrees/linked/commondir': '../..\n',
      'repo/nested/.git/': '',
      'jj/.jj/': '',
      'jj/.gitignore': 'ignored\n',
    })
    tree({ 'linked/.git': `gitdir: ${root}/repo/.git/worktrees/linked\n` }, root)
    const tools = new StockTools(path, { home })
    assert.equal((await tools.agrees(root, grep('hit'))).length, 17)
    tree({ '.gitconfig': '[core]\n\tExcludesFile = "~/other"\n' }, home)
    for (const folder of ['.', 'repo', 'linked'])
      await tools.agrees(join(root, folder), grep('hit'))
  })

  test(`${name}: a rule after a byte order mark counts, and so does a parent's anchored one`, async () => {
    const files = { '.git/': '', 'a/gen/x': 'hit\n', 'a/b/keep.log': 'hit\n', 'a/a/y': 'hit\n' }
    const tools = new StockTools(path)
    for (const rules of [
      { '.gitignore': '\ufeffgen\n' },
      { '.gitignore': '*.log\n', 'a/b/.gitignore': '\ufeff!keep.log\n' },
      { '.gitignore': '/a/gen\n/a/a/a\n' },
    ]) {
      const root = tree({ ...files, ...rules })
      for (const options of [{}, { path: 'a' }, { path: 'a', include: 'a/**' }])
        await tools.agrees(root, grep('hit', options))
      await tools.agrees(join(root, 'a'), grep('hit'))
    }
  })

  test(`${name}: a search is one round trip, and stays out of what is ignored`, async () => {
    const root = tree({
      '.git/': '',
      '.gitignore': 'node_modules/\n/out\n*.log\n!keep.log\n.*\n!.github\n',
      'node_modules/x/index.js': 'hit unwanted\n',
      'out/a.js': 'hit unwanted\n',
      'big.log': `hit unwanted\n${filler(64_000)}`,
      'keep.log': `hit\n${filler(64_000)}`,
      '.github/ci.yml': 'hit\n',
      'src/out/a.ts': 'hit\n',
      'packages/p/.gitignore': 'gen/\n',
      'packages/p/node_modules/y.js': 'hit unwanted\n',
      'packages/q/gen/a.ts': 'hit\n',
    })
    const tools = new StockTools(path)
    const expectTrips = async (count, args) => {
      await tools.agrees(root, args)
      assert.equal(tools.replies.length, tools.rg ? 1 : count)
      assert.ok(!crawled(tools, 'unwanted'))
    }
    await expectTrips(1, glob('**/*.ts'))
    await expectTrips(2, grep('hit'))
    tree({ 'packages/p/gen/a.ts': 'hit unwanted\n' }, root)
    await expectTrips(1, grep('hit'))
    await expectTrips(1, grep('absent', { include: '*.ts' }))
    for (const folder of ['src', 'packages/p', root, 'keep.log'])
      await expectTrips(1, grep('hit', { path: folder }))

    tree({ '.gitignore': 'node_modules\nout/\n*.log\n/new\n', 'new/a': 'hit unwanted\n' }, root)
    await expectTrips(2, grep('hit'))
    tree({ 'packages/p/.gitignore': '', 'packages/p/gen/a.ts': 'hit\n' }, root)
    await expectTrips(2, grep('hit'))
    await expectTrips(1, grep('hit'))
  })

  test(`${name}: a node_modules that nothing ignores is searched`, async () => {
    const root = tree({ 'node_modules/a/node_modules/b/x': 'hit\n' })
    const tools = new StockTools(path)
    assert.equal((await tools.agrees(root, grep('hit'))).length, 1)
    await tools.agrees(root, grep('hit'))
    assert.equal(tools.replies.length, 1)
  })

  test(`${name}: what cannot be read fails a search, unless it is ignored`, async () => {
    const root = tree({ open: 'hit\n', 'a/shut': 'hit\n', 'b/shut/x': 'hit\n' })
    for (const shut of ['a/shut', 'b/shut']) chmodSync(join(root, shut), 0)
    const tools = new StockTools(path, { obeysModes: true })
    for (const target of ['a', 'b', 'a/shut', 'b/shut'])
      assert.equal(await tools.agrees(root, grep('hit', { path: target })), 'failed')
    assert.match(String((await tools.search(root, glob('*'))).stderr), /b\/shut: Permission denied/)
    tree({ '.ignore': 'shut\n' }, root)
    assert.deepEqual(await tools.agrees(root, grep('hit')), ['open:1:hit'])
    chmodSync(join(root, 'b/shut'), 0o755)
  })

  test(`${name}: errors fall in the classes that ripgrep's do`, async () => {
    const root = tree({ a: 'hit\n' })
    const tools = new StockTools(path)
    for (const pattern of ['(', 'a{', 'f() {', '(?<=a)b', '(a)\\1', '[b-a]', '\\q', '*a'])
      assert.equal(await tools.agrees(root, grep(pattern)), 'invalid pattern')
    for (const pattern of ['[a', '{a', 'a}', 'a\\'])
      assert.equal(await tools.agrees(root, glob(pattern)), 'invalid pattern')
    for (const args of [grep('a\\nb'), grep('\\x00'), grep('hit', { include: '*.none' })])
      assert.equal(await tools.agrees(root, args), 'failed')
    assert.deepEqual(await tools.agrees(root, grep('hit', { include: '*.none', path: '.' })), [])
  })
}
