import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { copy } from '../../src/transfer/copy.ts'
import { SyncRecord } from '../../src/transfer/plan/sync-record.ts'
import { sync } from '../../src/transfer/sync.ts'
import { CHECKOUT, waitFor } from '../support/basics.ts'
import { addMachine, hubFolder, onHub, syncedPair } from './support.ts'

const devbox = await addMachine('devbox')
const { remote, at } = devbox
const pair = (script: string) => syncedPair(devbox, script)
const SHOW = 'grep -r . | sort | xargs'

test('changes cross in both directions, and then nothing does', async () => {
  const { run, here, there } = await pair('echo 1 >a; echo 1 >b; echo 1 >c')
  await here('echo 2 >a; mkdir d; echo 3 >d/e; ln -s a link')
  await there('echo 4 >b; chmod 755 c')
  const expected = { pushed: ['a', 'd/', 'd/e', 'link'], pulled: ['b'] }
  assert.deepEqual(await run({ dryRun: true }), expected)
  assert.deepEqual(await run(), expected)
  assert.equal(await here(SHOW), 'a:2 b:4 c:1 d/e:3')
  assert.equal(await there(SHOW), 'a:2 b:4 c:1 d/e:3')
  assert.equal(await here('stat -c %a c'), '755')
  assert.deepEqual(await run(), {})
})

test('a file changed on both sides stays as it is on both, until cp settles it', async () => {
  const { local, far, run, here, there } = await pair('echo 1 >a; echo 1 >alike; echo 1 >edited')
  await here('echo L >a; touch -d 2021-01-01 a; echo 2 >alike; echo 2 >edited')
  await there('echo R >a; touch -d 2021-01-02 a; echo 2 >alike; rm edited')
  assert.deepEqual(await run({ delete: true }), { conflicts: ['a', 'edited'] })
  assert.deepEqual(await run({ direction: 'pull', delete: true }), { conflicts: ['a', 'edited'] })
  assert.equal(await here(SHOW), 'a:L alike:2 edited:2')
  assert.equal(await there(SHOW), 'a:R alike:2')
  await copy(onHub(local), at(far))
  assert.deepEqual(await run(), {})
})

test('deletions wait until they are asked for, and spare a folder with new work in it', async () => {
  const { run, here, there } = await pair(
    'mkdir old busy; echo 1 >old/a; echo 1 >busy/b; echo 1 >stays',
  )
  await here('rm -r old busy')
  await there('echo new >busy/work')
  assert.deepEqual(await run(), {
    pulled: ['busy/', 'busy/work'],
    held: ['busy/b', 'old/', 'old/a'],
  })
  assert.deepEqual(await run({ delete: true }), { deleted: ['old/a', 'old/', 'busy/b'] })
  assert.equal(await there(SHOW), 'busy/work:new stays:1')
  assert.equal(await here(SHOW), 'busy/work:new stays:1')
})

test('one direction leaves the other for later', async () => {
  const { run, here, there } = await pair('echo 1 >a; echo 1 >b')
  await here('echo 2 >a')
  await there('echo 3 >b; echo 4 >c')
  assert.deepEqual(await run({ direction: 'push', delete: true }), {
    pushed: ['a'],
    held: ['b', 'c'],
  })
  assert.deepEqual(await run({ direction: 'pull' }), { pulled: ['b', 'c'] })
})

test('neither an exclude nor an emptied folder is taken for a deletion', async () => {
  const { run, here, there } = await pair('mkdir out; echo 1 >out/a; echo 1 >b')
  await there('echo 22 >out/a')
  assert.deepEqual(await run({ excludes: ['out'], delete: true }), {})
  assert.deepEqual(await run(), { pulled: ['out/a'] })
  await there('rm -r out b')
  await run({ delete: true })
  assert.equal(await here(SHOW), 'b:1 out/a:22')
})

test('a file that is edited during the transfer is kept', async () => {
  for (const direction of ['push', 'pull'] as const) {
    const { local, far, run, here, there } = await pair('echo 1 >a')
    const [from, to] = direction === 'push' ? [here, there] : [there, here]
    await from('echo 22 >a')
    const edit =
      direction === 'push'
        ? remote.argv(`echo work >${far}/a`)
        : ['sh', '-c', `echo work >${local}/a`]
    const onProgress = () => execFileSync(edit[0]!, edit.slice(1))
    const kept = `${direction === 'push' ? far : local}/a`
    assert.deepEqual(await run({ onProgress }), { problems: [kept] })
    assert.equal(await to('ls -A; cat a'), 'a\nwork')
  }
})

test('a change that keeps size and time crosses, and a mere new hard link is none', async () => {
  const { run, here, there } = await pair('echo 1 >a; echo 1 >b; echo 1 >c; touch -d @1500000000 c')
  await run()
  const rewrite = (name: string, text: string) =>
    `echo ${text} >new; touch -r ${name} new; mv new ${name}`
  await here(`${rewrite('a', '2')}; ln b ../elsewhere; echo edited >c`)
  await there(`echo edited >b; ${rewrite('c', '3')}`)
  assert.deepEqual(await run(), { pushed: ['a'], pulled: ['b'], conflicts: ['c'] })
  assert.equal(await there(SHOW), 'a:2 b:edited c:3')
})

test('an edit on one side and a change of mode on the other both last', async () => {
  const { run, here, there } = await pair('echo 1 >a; echo 1 >b')
  await here('echo 22 >a; chmod 700 b')
  await there('chmod 755 a; echo 33 >b')
  await run()
  for (const side of [here, there]) {
    assert.equal(await side(`stat -c %a a b; ${SHOW}`), '755\n700\na:22 b:33')
  }
  assert.deepEqual(await run(), {})
})

test('where times are whole seconds, an edit straight after a first sync is seen', async () => {
  const small = await addMachine('small', { busybox: true })
  const local = await hubFolder('echo 1 >a; touch -d 2020-01-01 a')
  await small.world.account()
  await waitFor('a new second', () => Date.now() % 1000 < 200)
  await small.remote.sh('echo 1 >a')
  await sync(onHub(local), small.at('/srv/app'))
  await small.remote.sh('echo 2 >a')
  assert.deepEqual((await sync(onHub(local), small.at('/srv/app'))).pulled.sent, ['a'])
})

test('.git and what either side ignores stay where they are, and are named', async () => {
  const { local, far, run, here, there } = await pair(`mkdir -p .git node_modules/x src/build build
    printf '.env\\r\\nnode_modules/\\r\\nbuild\\r\\n' >.gitignore; echo '!build' >src/.gitignore
    for f in .git/HEAD .env node_modules/x/y build/out src/build/code data; do echo 1 >$f; done`)
  const FILES = 'find . -type f | LC_ALL=C sort | xargs'
  assert.equal(await there(FILES), './.gitignore ./data ./src/.gitignore ./src/build/code')
  await there('mkdir .git runs; echo 2 >.git/HEAD; echo "*.pt" >runs/.gitignore; touch runs/a.pt')
  const { ignored, pulled } = await sync(onHub(local), at(far))
  assert.deepEqual(ignored, ['.env', '.git/', 'build/', 'node_modules/', 'runs/a.pt'])
  assert.deepEqual(pulled.sent, ['runs/', 'runs/.gitignore'])

  await here('echo data >>.gitignore; rm -r data runs')
  const expected = { pushed: ['.gitignore'], deleted: ['runs/.gitignore'] }
  assert.deepEqual(await run({ delete: true }), expected)
  assert.equal(await there('cat data; ls runs; rm -r runs'), '1\na.pt')
  assert.deepEqual(await run({ excludes: ['!.env'] }), { pushed: ['.env'] })
  const all = await run({ noIgnore: true })
  assert.deepEqual([all.pushed!.at(-1), all.conflicts], ['node_modules/x/y', ['.git/HEAD']])
})

test("a folder within a repository follows the repository's rules", async () => {
  const repository = await hubFolder(`mkdir -p .git web/out; printf '.env\\n/web/out\\n' >.gitignore
    touch web/.env web/out/a web/code`)
  const { pushed } = await sync(onHub(join(repository, 'web')), at('/srv/app/web'))
  assert.deepEqual(pushed.sent, ['./', 'code'])
})

test('a record of format 1 opens, whichever folder is named first, and a damaged one is named', () => {
  const fixture = join(CHECKOUT, 'test/fixtures/sync-record-1.json')
  const { folders } = JSON.parse(readFileSync(fixture, 'utf8'))
  const key = createHash('sha256').update(folders.join('\0')).digest('hex').slice(0, 32)
  const records = join(process.env.DSH_HOME!, 'farhand/sync')
  mkdirSync(records, { recursive: true })
  cpSync(fixture, join(records, `${key}.json`))
  const sides: any = [
    { site: { id: 'hub' }, root: '/home/me/app' },
    { site: { id: '0123456789ab' }, root: '/srv/app' },
  ]
  const agreement = new SyncRecord(sides).entries
  assert.deepEqual(agreement.get('run.sh'), [
    {
      type: 'file',
      mode: 0o755,
      size: 12,
      mtimeMs: 1700000000250.5,
      ctimeMs: 1700000009000,
    },
    { type: 'file', mode: 0o750, size: 12, mtimeMs: 1700000000000, ctimeMs: 0 },
  ])
  assert.equal(agreement.get('latest')![0].target, 'my notes')

  for (const [text, cause] of [
    ['{"version":1}', 'folders is missing'],
    ['{"version":1,"folders":[],"entries":[["a","file"]]}', 'entries[0] is not valid'],
  ]) {
    writeFileSync(join(records, `${key}.json`), text!)
    const namesBoth = ({ message }: Error) => message.includes(`${key}.json (${cause})`)
    assert.throws(() => new SyncRecord(sides), namesBoth)
  }
})
