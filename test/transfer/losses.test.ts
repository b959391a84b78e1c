// Ways in which a copy or a sync could lose somebody's work.
import assert from 'node:assert/strict'
import { appendFileSync, chmodSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, test, type TestContext } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { copy } from '../../src/transfer/copy.ts'
import { HubSite } from '../../src/transfer/hub/site.ts'
import { filesAt } from '../../src/transfer/named-files.ts'
import { PosixSite } from '../../src/transfer/posix/site.ts'
import { needs } from '../support/needs.ts'
import { addMachine, hubFolder, hubSh, machines, onHub, syncedPair, worlds } from './support.ts'

const box = await addMachine('box', {
  mounts: { '/srv/app/outer/disk': 'size=1m', '/clone': 'size=1m' },
  setup: `chown dev /srv/app/outer; cp /usr/bin/tar /usr/bin/real-tar
    echo deploy:x:4300:dev >>/etc/group`,
})
const busybox = await addMachine('busybox', { busybox: true, mounts: { '/clone': 'size=1m' } })
const { remote, at } = box

/** Does something once, after the lists are made and before a site is first asked to read. */
function beforeReading(
  t: TestContext,
  site: typeof HubSite | typeof PosixSite,
  action: () => unknown,
) {
  const { mock } = t.mock.method(
    site.prototype as any,
    'read',
    async function* (this: any, ...args: [string, any[]]) {
      if (args[1].length === 0) return
      mock.restore()
      await action()
      yield* (site.prototype as any).read.apply(this, args)
    },
  )
}

describe('a side that is restored from an older snapshot', () => {
  test('neither overwrites nor deletes the newer work', async () => {
    const { run, here, there } = await syncedPair(box, 'echo old >work; echo 1 >same')
    await there('cp -a . ../snapshot')
    await here('echo new >work; echo added >added; touch same')
    await run()
    await there('rm ./*; cp -a ../snapshot/. .')
    assert.deepEqual(await run({ delete: true }), { conflicts: ['added', 'work'] })
    assert.equal(await here('cat work added'), 'new\nadded')
  })

  test('deletes nothing that was made within the second of the snapshot', async () => {
    const { run, here, there } = await syncedPair(box, 'echo 1 >same')
    const second = await here(`until echo added >added; [ "$(date -r added +%N)" -gt 2000000 ]
      do :; done; stat -c %Z added`)
    await run()
    await there(`rm added; touch -d @${second} .`)
    assert.deepEqual(await run({ delete: true }), { conflicts: ['added'] })
  })
})

describe('deletions that look like an accident need force', () => {
  test('a source with no files', async () => {
    const { local, far, run, here, there } = await syncedPair(box, 'echo 1 >a; echo 2 >b')
    await there('rm a b; mkdir lost+found')
    await assert.rejects(run({ delete: true }), /2 of 2 files .* holds no files.*--force/)
    await there('rmdir lost+found')
    await assert.rejects(copy(at(far), onHub(local), { delete: true }), /holds no files/)
    const dry = await copy(at(far), onHub(local), { delete: true, dryRun: true })
    assert.deepEqual([dry.deleted, dry.problems.length], [['a', 'b'], 1])
    assert.equal(await here('ls'), 'a\nb')
    await run({ delete: true, force: true })
    assert.equal(await here('ls'), '')
  })

  test('most of a large folder', async () => {
    const { local, far, run, here, there } = await syncedPair(box, 'seq 30 | xargs touch')
    await here('seq 16 | xargs rm')
    await assert.rejects(run({ delete: true }), /16 of 30 files/)
    await assert.rejects(copy(onHub(local), at(far), { delete: true }), /16 of 30 files/)
    await copy(onHub(local), at(far), { delete: true, force: true })
    assert.equal(await there('ls | wc -l'), '14')
  })
})

describe('an edit that is made while files are landing is kept', () => {
  for (const [machine, direction, count] of [
    [box, 'push', 600],
    [box, 'pull', 600],
    [busybox, 'push', 60],
  ] as const) {
    test(`in a ${direction} with ${machine.remote.name}`, async () => {
      const fill = (text: string) => `for f in $(seq 100 ${99 + count}); do echo ${text} >$f; done`
      const { local, far, run, here, there } = await syncedPair(
        machine,
        `${fill('old')}; touch -d 2021-01-01 *`,
      )
      await (direction === 'push' ? here : there)(fill('newer'))
      const folder = direction === 'push' ? machine.remote.rootOnHub + far : local
      const last = join(folder, String(99 + count))
      // Once the first file has landed, any check that is made for all of them at once is over.
      const editing = (async () => {
        while (readFileSync(join(folder, '100'), 'utf8') === 'old\n') await setImmediate()
        appendFileSync(last, 'edit\n')
      })()
      await Promise.all([run(), editing])
      assert.match(readFileSync(last, 'utf8'), /edit\n$/)
    })
  }

  for (const machine of [box, busybox]) {
    test(`and so is a new or doomed file on ${machine.remote.name}, while the rest lands`, async (t) => {
      const { far, run, here, there } = await syncedPair(
        machine,
        'echo 1 >a; echo 1 >b; echo 1 >gone',
      )
      await here('echo 22 >a; echo 22 >b; echo 22 >new; rm gone')
      beforeReading(t, HubSite, () => there('for f in a new gone; do echo mine >$f; done'))
      const { problems, ...rest } = await run({ delete: true })
      assert.deepEqual(problems!.sort(), [`${far}/a`, `${far}/gone`, `${far}/new`])
      assert.deepEqual(rest, { pushed: ['b'] })
      assert.equal(await there('cat a new gone b'), 'mine\nmine\nmine\n22')
      assert.deepEqual(await run({ delete: true }), { conflicts: ['a', 'gone', 'new'] })
    })
  }
})

test('one account under two names is one place', async () => {
  const twin = worlds.get(await machines.add('twin', { login: 'box', sshArgs: remote.sshArgs }))
  await remote.sh('mkdir -p n/sub n/other; touch n/sub/a n/keep')
  for (const [from, to] of [
    ['n/sub', 'n'],
    ['n', 'n/sub'],
    ['n', 'n/new/copy'],
    ['n', 'n'],
  ]) {
    const copying = copy(
      at(`/srv/app/${from}`),
      { world: twin, path: `/srv/app/${to}` },
      { delete: true },
    )
    await assert.rejects(copying, /are the same, or one holds the other/)
  }
  await copy(at('/srv/app/n/sub'), { world: twin, path: '/srv/app/n/other' })
  assert.equal(
    await remote.sh('find n | sort | xargs'),
    'n n/keep n/other n/other/a n/sub n/sub/a\n',
  )
})

test('two clones of one image are two places, though their folders have the same numbers', async () => {
  const inode = 'echo 1 >/clone/file; stat -c %i /clone'
  assert.equal(await remote.sh(inode), await busybox.remote.sh(inode))
  assert.deepEqual((await copy(at('/clone'), busybox.at('/clone'))).problems, [])
})

test('deletions come last, and not at all if something was not copied', async () => {
  await remote.sh('mkdir moved; echo work >moved/renamed; chmod 0 moved/renamed')
  const folder = await hubFolder('echo work >old')
  const { deleted, problems } = await copy(at('/srv/app/moved'), onHub(folder), { delete: true })
  assert.deepEqual([deleted, problems.length, readdirSync(folder)], [[], 2, ['old']])
})

test('a log that grows while it is synced is no conflict', async (t) => {
  const { run, here, there } = await syncedPair(box, 'echo 1 >up; echo 1 >down')
  for (const [side, site, name] of [
    [here, HubSite, 'up'],
    [there, PosixSite, 'down'],
  ] as const) {
    await side(`echo 2 >>${name}`)
    beforeReading(t, site, () => side(`echo 3 >>${name}`))
    await run()
    await side(`echo 4 >>${name}`)
    assert.deepEqual(await run(), { [name === 'up' ? 'pushed' : 'pulled']: [name] })
  }
  assert.equal(await here('cat up down'), await there('cat down up'))
})

test("any complaint of tar's keeps a file from landing", async (t) => {
  const useTar = (script: string) =>
    remote.write('/usr/bin/tar', `#!/bin/sh\n[ "$1" = -cf ] || exec real-tar "$@"\n${script}`, {
      root: true,
    })
  t.after(() => useTar('exec real-tar "$@"'))
  await remote.sh('mkdir logs; cd logs; echo 1 >run; head -c 900000 /dev/urandom >"run: 1.log"')
  const folder = await hubFolder()
  // The file is cut when tar has read its first part.
  await useTar(
    'real-tar "$@" | { dd bs=1k count=100 iflag=fullblock status=none; : >"run: 1.log"; cat; }',
  )
  const { problems } = await copy(at('/srv/app/logs'), onHub(folder))
  assert.match(JSON.stringify(problems), /logs\/run: 1.log","reason":"File shrank/)
  assert.deepEqual(readdirSync(folder), ['run'])

  await useTar('real-tar "$@"; echo "tar: something unheard of" >&2')
  await assert.rejects(copy(at('/srv/app/logs'), onHub(folder)), /something unheard of/)
  assert.deepEqual(readdirSync(folder), ['run'])
})

test('a disk inside the destination takes whole files or none', async () => {
  await remote.sh('echo old >outer/disk/data')
  const source = await hubFolder('mkdir disk; head -c 1500000 /dev/urandom >disk/data')
  await assert.rejects(copy(onHub(source), at('/srv/app/outer')), /space|Wrote only/)
  assert.equal(await remote.sh('ls -A outer/disk; cat outer/disk/data'), 'data\nold\n')
  await hubSh(source, 'echo small >disk/data')
  await copy(onHub(source), at('/srv/app/outer'))
  assert.equal(await remote.read('outer/disk/data'), 'small\n')
})

describe('a replaced file keeps its owner and group', () => {
  const OWNED = `echo old >mine; chown 4242:4300 mine; chmod 600 mine
    echo old >theirs; chown 1:4300 theirs; chmod 664 theirs
    echo old >shut; chown 1:1 shut; chmod 644 shut; touch -d 2021-01-01 *`
  const SHOW = `for f in mine theirs shut; do stat -c '%u:%g %a' $f; cat $f; done | xargs`
  const NEW = 'for f in mine theirs shut; do echo newer >$f; done'

  test("on a machine, where another's file is rewritten in place", async () => {
    await remote.sh(`mkdir /srv/app/owned; cd /srv/app/owned; chown dev .; ${OWNED}`, {
      root: true,
    })
    const source = await hubFolder(NEW)
    await copy(onHub(join(source, 'mine')), at('/srv/app/owned/'))
    assert.equal(await remote.sh('stat -c "%G %a" owned/mine'), 'deploy 600\n')
    const { problems } = await copy(onHub(source), at('/srv/app/owned'))
    assert.deepEqual(problems, [{ path: '/srv/app/owned/shut', reason: 'permission denied' }])
    assert.equal(
      await remote.sh(`cd owned; ${SHOW}`),
      '4242:4300 644 newer 1:4300 664 newer 1:1 644 old\n',
    )
  })

  test('and its access list', needs('setfacl'), async () => {
    await remote.sh('echo old >listed; chmod 400 listed; setfacl -m u:1:rw listed')
    const before = await remote.sh('getfacl listed')
    await copy(onHub(join(await hubFolder('echo newer >listed'), 'listed')), at('/srv/app'))
    assert.equal(await remote.sh('cat listed; getfacl listed'), `newer\n${before}`)
  })

  test('which a sync does not take for an edit', async () => {
    const { far, run, here } = await syncedPair(box, 'echo 1 >a; chmod 664 a')
    await remote.sh(`chown 1:4300 ${far}/a`, { root: true })
    for (const text of ['22', '333']) {
      await here(`echo ${text} >a`)
      assert.deepEqual(await run(), { pushed: ['a'] })
    }
    assert.deepEqual(await run(), {})
  })

  test('on the hub, as root and as anybody', async () => {
    const [source, folder] = [await hubFolder(NEW), await hubFolder(`chown 4242 .; ${OWNED}`)]
    const file = await filesAt(onHub(join(folder, 'mine')), new AbortController().signal)
    await file.write('written\n')
    await copy(onHub(join(source, 'shut')), onHub(folder))
    assert.equal(await hubSh(folder, SHOW), '4242:4300 600 written 1:4300 664 old 1:1 644 newer\n')

    for (const path of [source, folder, join(process.env.DSH_HOME!, 'x')])
      chmodSync(dirname(path), 0o755)
    process.setegid!(4300)
    process.seteuid!(4242)
    await copy(onHub(source), onHub(folder)).finally(() => {
      process.seteuid!(0)
      process.setegid!(0)
    })
    assert.equal(await hubSh(folder, SHOW), '4242:4300 644 newer 1:4300 664 newer 1:1 644 newer\n')
  })
})
