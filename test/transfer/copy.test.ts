import assert from 'node:assert/strict'
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { copy } from '../../src/transfer/copy.ts'
import { WriteDenied } from '../../src/transfer/fence.ts'
import { findProgram, waitFor } from '../support/basics.ts'
import { startMachine } from '../support/machine.ts'
import { fileNeeds } from '../support/needs.ts'
import { Random } from '../support/random.ts'
import { worldOn } from '../support/world.ts'
import { addMachine, describeTree, hubFolder, hubSh, onHub } from './support.ts'

fileNeeds('bsdtar')
const gnu = await addMachine('gnu', { roundTripMs: 0, mounts: { '/small': 'size=1m' } })
const busybox = await addMachine('busybox', { busybox: true })
const bsdtar = await addMachine('bsdtar', {
  hide: ['zstd', 'perl'],
  programs: { tar: `#!/bin/sh\nexec ${findProgram('bsdtar')} "$@"` },
})

const AGE = 'find . ! -type l -exec touch -d "2020-02-03 04:05:06.789" {} +'

async function awkwardTree() {
  const long = 'n'.repeat(120)
  const folder = await hubFolder(`
    mkdir -p a/b empty a.b locked/in ${long}/${long} -- -dash
    echo one >a/b/one; echo two >a.b/two; : >zero; echo in >locked/in/file; echo l >${long}/${long}/${long}
    printf '#!/bin/sh' >run; chmod 755 run; echo s >secret; chmod 600 secret; chmod 750 a
    echo x >./-rf; echo x >@at; echo x >'back\\tslash'; echo x >"$(printf 'not\\377utf8')"
    ln -s a/b/one link; ln -s /nowhere a/dangling; ln -s ${long}/${long} far; ln -s a to-folder
    head -c 700000 /dev/urandom >random; chmod 555 locked/in locked`)
  const random = new Random()
  for (let count = 0; count < 40; count++)
    writeFileSync(join(folder, 'a', `x${random.text(6)}`), random.bytes(count * 31))
  await hubSh(folder, AGE)
  return folder
}

for (const { remote, at } of [gnu, busybox, bsdtar]) {
  describe(`with ${remote.name}`, () => {
    test('a tree goes there and back with every name, mode, time and link', async () => {
      const source = await awkwardTree()
      const expected = await hubSh('/', describeTree(source))
      const up = await copy(onHub(source), at('/srv/app/new/tree'))
      assert.deepEqual(up.problems, [])
      assert.equal(await remote.sh(describeTree('/srv/app/new/tree')), expected)

      const back = join(await hubFolder(), 'back')
      await copy(at('/srv/app/new/tree/'), onHub(back))
      assert.equal(await hubSh('/', describeTree(back)), expected)
      assert.deepEqual((await copy(onHub(source), at('/srv/app/new/tree'))).sent, [])
      assert.deepEqual((await copy(at('/srv/app/new/tree'), onHub(back))).sent, [])

      await hubSh(
        source,
        `echo more >locked/in/file; for f in a/x*; do echo >>"$f"; done; chmod 700 run; ${AGE}`,
      )
      const again = await copy(onHub(source), at('/srv/app/new/tree'))
      assert.equal(again.sent.length, 41)
      assert.deepEqual(again.modeChanged, ['run'])
      assert.equal(
        await remote.sh(describeTree('/srv/app/new/tree')),
        await hubSh('/', describeTree(source)),
      )
    })

    test('an edit of the same size, straight after a copy, is sent', async () => {
      const source = await hubFolder('echo aaa >file')
      await copy(onHub(source), at('quick'))
      writeFileSync(join(source, 'file'), 'bbb\n')
      await copy(onHub(source), at('quick'))
      assert.equal(await remote.read('/home/dev/quick/file'), 'bbb\n')
    })

    test('a file that matches its copy in size and time is sent if it differs', async () => {
      const source = await hubFolder(`mkdir v1 v2 live; echo 1 >v1/a; echo 2 >v2/a; echo 1 >live/a
        touch -d @1 v1/a v2/a; touch -d @1600000000 live/a
        echo 1 >one; echo 2 >two; touch -r one two`)
      const send = async (from: string, to: string) =>
        (await copy(onHub(join(source, from)), at(`/srv/app/${to}`))).sent
      await Promise.all([send('one', 'lone'), send('v1', 'release'), send('live', 'live')])
      await hubSh(source, 'echo 2 >live/a; touch -d @1600000000 live/a')
      assert.deepEqual(await send('two', 'lone'), ['lone'])
      assert.deepEqual(await send('two', 'lone'), [])
      await Promise.all([send('v2', 'release'), send('live', 'live')])
      assert.equal(await remote.sh('cat lone release/a live/a'), '2\n2\n2\n')
    })

    test('a large file, a hard link and a sparse file cross to another machine', async () => {
      await remote.sh(
        `mkdir big; cd big; head -c 5000000 /dev/urandom >one; ln one two; truncate -s 1M holes; ${AGE.replace('.789', '')}`,
      )
      await copy(at('/srv/app/big'), gnu.at(`/srv/app/from-${remote.name}`))
      assert.equal(
        await gnu.remote.sh(describeTree(`from-${remote.name}`)),
        await remote.sh(describeTree('big')),
      )
      const folder = await hubFolder()
      await copy(at('/srv/app/big'), onHub(folder))
      assert.deepEqual(readFileSync(join(folder, 'two')), await remote.readBytes('big/one'))
    })

    test('what cannot be read is reported, the rest is copied, and nothing is deleted', async () => {
      await remote.sh(
        'mkdir -p partly/shut; cd partly; echo a >fine; echo b >closed; touch -t 202001010000 *; chmod 0 closed shut',
      )
      const folder = await hubFolder('mkdir shut; echo mine >shut/kept')
      const { problems } = await copy(at('/srv/app/partly'), onHub(folder), { delete: true })
      assert.match(JSON.stringify(problems), /shut.*nothing was deleted.*closed/)
      assert.deepEqual(readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort(), [
        'fine',
        'shut',
        'shut/kept',
      ])
    })
  })
}

const { remote, world, at } = gnu

test('over a slow link, a large file travels in stripes and arrives whole', async () => {
  const far = await addMachine('far', { roundTripMs: 30 })
  const folder = await hubFolder('head -c 70000001 /dev/urandom >data')
  const stripes = () =>
    far.remote.processes().filter(({ command }) => /\/stripe-\S+$/.test(command))
  for (const [from, to] of [
    [onHub(join(folder, 'data')), far.at('/srv/app/data')],
    [far.at('/srv/app/data'), onHub(join(folder, 'back'))],
  ]) {
    let seen = false
    await copy(from!, to!, { onProgress: () => (seen ||= stripes().length > 0) })
    assert.ok(seen)
    await waitFor('the stripes to end', () => stripes().length === 0)
  }
  await hubSh(folder, 'cmp data back')
  assert.equal(await far.remote.sh(`find ${far.world.link.facts!.stateDir} -type p`), '')

  far.remote.proxy.cutAfter(20e6, 'up')
  await copy(onHub(join(folder, 'data')), far.at('/srv/app/cut'))
  assert.equal(await far.remote.sh('cmp data cut; ls -A'), 'cut\ndata\n')
})

test('a tree of several batches keeps its folders, and a changed one is updated in place', async () => {
  const source = await hubFolder(
    `for d in a b c; do mkdir -p $d/in; (cd $d/in; seq 7000 | xargs touch); done; chmod 555 c/in`,
  )
  const summary = `find . -printf '%p %m %Ts\\n' | LC_ALL=C sort | md5sum`
  await copy(onHub(source), at('/srv/app/wide'))
  assert.equal(await remote.sh(`cd wide; ${summary}`), await hubSh(source, summary))
  await hubSh(source, `rm -r b; find c -type f -exec touch -d 2021-01-01 {} +`)
  await copy(onHub(source), at('/srv/app/wide'), { delete: true })
  assert.equal(await remote.sh(`cd wide; ${summary}`), await hubSh(source, summary))
})

test('files in many folders are replaced whole, with Perl or without', async () => {
  for (const { remote, at } of [gnu, busybox, bsdtar]) {
    const source = await hubFolder(
      `for d in 1 2 3 4 5 6; do mkdir -p $d/in; echo old >$d/in/a; done; ln -s 1/in/a alias; ${AGE}`,
    )
    await copy(onHub(source), at('/srv/app/spread'))
    await remote.sh('ln spread/1/in/a snapshot')
    await hubSh(
      source,
      `for d in ?; do echo newer >$d/in/a; echo b >$d/b; mkdir $d/c; ln -s b $d/link; done
      rm alias; echo file >alias; ${AGE}`,
    )
    await copy(onHub(source), at('/srv/app/spread'))
    assert.equal(await remote.sh(describeTree('spread')), await hubSh('/', describeTree(source)))
    assert.equal(await remote.sh('cat snapshot; find spread -type f -links +1'), 'old\n')
  }
})

test('many small files come down on a channel, and the unreadable ones are named', async () => {
  await remote.sh(`mkdir parts; cd parts; head -c 11000000 /dev/urandom | split -b 20000 -a 3
    head -c 3000000 /dev/urandom >large; chmod 0 xaaa xava`)
  const folder = await hubFolder()
  const { problems } = await copy(at('/srv/app/parts'), onHub(folder))
  assert.deepEqual(
    problems.map(({ path }) => path),
    ['/srv/app/parts/xaaa', '/srv/app/parts/xava'],
  )
  const sums = 'find . -type f ! -perm 0 -exec md5sum {} + | LC_ALL=C sort'
  assert.equal(await hubSh(folder, sums), await remote.sh(`cd parts; ${sums}`))
})

test('with one session and a password, a large download takes the lane', async (t) => {
  const single = await startMachine({ sshdConfig: 'MaxSessions 1', password: 'secret' })
  const world = worldOn(single, {}, async () => 'secret')
  t.after(() => world.close().then(() => single.stop()))
  await single.sh('seq 1000000 >numbers')
  const folder = await hubFolder()
  await copy({ world, path: '/srv/app' }, onHub(folder))
  assert.equal(await hubSh(folder, 'md5sum *'), await single.sh('md5sum *'))
})

test('a file is renamed, goes into a folder, or goes through a link', async () => {
  const file = join(await hubFolder('echo hi >note'), 'note')
  await remote.sh('mkdir inbox; echo old >real; ln -s real alias')
  for (const to of [
    '/srv/app/renamed',
    '/srv/app/inbox',
    '/srv/app/made/',
    '/srv/app/alias',
    '~',
  ]) {
    await copy(onHub(file), at(to))
  }
  assert.equal(
    await remote.sh('test -L alias; cat renamed inbox/note made/note real ~/note'),
    'hi\n'.repeat(5),
  )
  const folder = await hubFolder()
  await copy(at('/srv/app/alias'), onHub(folder))
  assert.equal(readFileSync(join(folder, 'alias'), 'utf8'), 'hi\n')
})

test('mistakes are refused by name', async () => {
  const folder = await hubFolder('echo >file')
  await assert.rejects(copy(at('/srv/none'), onHub(folder)), /gnu:\/srv\/none does not exist/)
  await assert.rejects(copy(onHub(folder), at('~')), /Write gnu:\/home\/dev\/tree/)
  await assert.rejects(copy(onHub(folder), at('/etc/passwd')), /is not a folder/)
  await assert.rejects(copy(onHub(folder), at('/etc/new')), /On gnu: .*Permission denied/)
  await assert.rejects(copy(onHub(folder), onHub(join(folder, 'in'))), /one holds the other/)
  await assert.rejects(copy(at('/dev/zero'), onHub(folder)), /neither a file nor a folder/)
})

test('only delete deletes, never what is excluded, and a dry run changes nothing', async () => {
  const source = await hubFolder(
    'mkdir -p build src/build clash; touch a a.log build/x src/build/y clash/z',
  )
  await remote.sh(
    'mkdir -p mirror/old mirror/cache; cd mirror; touch extra old/file cache/keep.log; ln -s /tmp clash',
  )
  const excludes = ['*.log', '/build/']
  const listing = () => remote.sh('cd mirror; find . | sort | xargs')

  const { problems } = await copy(onHub(source), at('/srv/app/mirror'), { excludes })
  assert.deepEqual(
    problems.map(({ path }) => path),
    ['clash/'],
  )
  assert.equal(await remote.exists('/tmp/z'), false)
  const before = await listing()
  assert.equal(
    before,
    '. ./a ./cache ./cache/keep.log ./clash ./extra ./old ./old/file ./src ./src/build ./src/build/y\n',
  )

  const dry = await copy(onHub(source), at('/srv/app/mirror'), {
    excludes,
    delete: true,
    dryRun: true,
  })
  assert.ok(dry.deleted.includes('old/file'))
  assert.equal(await listing(), before)
  await copy(onHub(source), at('/srv/app/mirror'), { excludes, delete: true })
  assert.equal(
    await listing(),
    '. ./a ./cache ./cache/keep.log ./clash ./clash/z ./src ./src/build ./src/build/y\n',
  )
})

test('300 small files take two commands on the lane, and one when nothing has changed', async (t) => {
  const source = await hubFolder(
    'for d in 1 2 3; do mkdir $d; for f in $(seq 100); do echo $f >$d/$f; done; done',
  )
  const { mock } = t.mock.method(world.processes, 'spawn')
  const routesOf = async (...ends: Parameters<typeof copy>) => {
    mock.resetCalls()
    await copy(...ends)
    return mock.calls.map(({ arguments: [{ stdio }] }) =>
      stdio.stdin === 'pipe' ? 'channel' : 'lane',
    )
  }
  assert.deepEqual(await routesOf(onHub(source), at('/srv/app/many')), ['lane', 'lane'])
  assert.deepEqual(await routesOf(onHub(source), at('/srv/app/many')), ['lane'])
  assert.deepEqual(await routesOf(at('/srv/app/many'), onHub(await hubFolder())), ['lane', 'lane'])
})

describe('the permission mode', () => {
  const policy = { mode: 'workspace-write', root: '/srv/app' } as const

  test('is held against real paths on a machine', async () => {
    const source = await hubFolder('echo x >file')
    await remote.sh('ln -s /home/dev way-out; ln -s /home/dev/absent dangling-out')
    await copy(onHub(source), { ...at('/srv/app/allowed'), policy })
    assert.equal(await remote.read('allowed/file'), 'x\n')
    for (const path of ['~/out', '/srv/app/way-out/out', '/srv/app/dangling-out', '/srv/app-2']) {
      await assert.rejects(copy(onHub(source), { ...at(path), policy }), WriteDenied)
    }
    await assert.rejects(
      copy(onHub(source), { ...at('/srv/app/no'), policy: { ...policy, mode: 'read-only' } }),
      WriteDenied,
    )
  })

  test('is held against real paths on the hub', async () => {
    const root = await hubFolder()
    symlinkSync('/var/empty-of-farhand', join(root, 'out'))
    const to = { ...onHub(join(root, 'out')), policy: { ...policy, root } }
    await assert.rejects(copy(at('/etc/hostname'), to, { dryRun: true }), WriteDenied)
  })

  test("never opens farhand's own state, even under full access", async () => {
    const stateDir = world.link.facts!.stateDir!
    const source = await hubFolder(
      `mkdir -p .${stateDir.slice(stateDir.indexOf('/', 1))}/planted; echo >ordinary`,
    )
    await assert.rejects(copy(onHub(source), at(`${stateDir}/x`)), /own state folder/)
    const top = stateDir.slice(0, stateDir.indexOf('/', 1))
    const plan = await copy(onHub(`${source}/.`), at(top), { delete: true, dryRun: true })
    assert.ok(plan.sent.includes('ordinary'))
    assert.deepEqual(
      [...plan.sent, ...plan.deleted].filter((name) => `${top}/${name}`.startsWith(stateDir)),
      [],
    )
    await assert.rejects(
      copy(at('/etc/hostname'), onHub(join(process.env.DSH_HOME!, 'farhand/x'))),
      /own state folder/,
    )
    for (const path of ['farhand', 'farhand/machines.json']) {
      const from = onHub(join(process.env.DSH_HOME!, path))
      await assert.rejects(copy(from, at('/srv/app/leak')), /own state folder/)
    }
  })
})

test('a full disk leaves nothing behind, and lets the source go', async () => {
  const source = await hubFolder('head -c 24000000 /dev/urandom >data')
  await assert.rejects(copy(onHub(source), at('/small/full')), /On gnu: .*(space|Wrote only)/)
  assert.equal(await remote.sh('ls -A /small/full'), '')

  await copy(onHub(source), bsdtar.at('/srv/app/relayed'))
  await assert.rejects(copy(bsdtar.at('/srv/app/relayed'), at('/small/full')), /On gnu: /)
  const isPacking = ({ command }: { command: string }) => command.includes('tar -cf')
  await waitFor('the source to be let go', () => !bsdtar.remote.processes().some(isPacking))
})

describe('a remote that sends bad names', async () => {
  const liar = await addMachine('liar', {
    files: { 'tree/good': 'good', evil: 'evil' },
    setup: 'cp /usr/bin/tar /usr/bin/real-tar; cp /usr/bin/find /usr/bin/real-find',
  })
  await liar.world.account()
  const lie = (program: string, script: string) =>
    liar.remote.sh(
      `cp /usr/bin/real-tar /usr/bin/tar; cp /usr/bin/real-find /usr/bin/find; cat >/usr/bin/${program}`,
      {
        root: true,
        input: `#!/bin/sh\n[ "$PWD" = /srv/app/tree ] && [ "$1" != --version ] || exec real-${program} "$@"\n${script}`,
      },
    )
  const assertRefused = async (pattern: RegExp) => {
    const outer = await hubFolder()
    mkdirSync(join(outer, 'inner'))
    await assert.rejects(copy(liar.at('/srv/app/tree'), onHub(join(outer, 'inner'))), pattern)
    assert.deepEqual(readdirSync(outer, { recursive: true }), ['inner'])
  }

  test('in its list', async () => {
    const root = 'drwxr-xr-x 0 1 1 0 0 0 .//\\n'
    for (const records of [
      '-rw-r--r-- 4 1 1 0 0 0 ./../evil//\\n',
      'lrwxrwxrwx 2 1 1 0 0 0 ./up//\\n..\\n\\0-rw-r--r-- 4 1 1 0 0 0 ./up/evil//\\n',
      'lrwxrwxrwx 2 1 1 0 0 0 ./up//\\n..\\n\\0drwxr-xr-x 0 1 1 0 0 0 ./up//\\n',
      '-rw-r--r-- 4 1 1 0 0 0 /evil//\\n',
    ]) {
      await lie('find', `printf '${root}${records}'`)
      await assertRefused(/liar sent a file list with/)
    }
  })

  test('or a list that ends early, on which nothing is deleted', async () => {
    await lie('find', `printf 'drwxr-xr-x 0 1 1 0 0 0 .//\\n'; exit 137`)
    const folder = await hubFolder('echo mine >good')
    const copying = copy(liar.at('/srv/app/tree'), onHub(folder), { delete: true })
    await assert.rejects(copying, /On liar: find was ended/)
    assert.deepEqual(readdirSync(folder), ['good'])
  })

  test('in its archive', async () => {
    for (const script of [
      'real-tar -czPf - ../evil',
      'real-tar -czf - --transform s,good,other, ./good',
      'cd /tmp; ln -sf .. good; real-tar -czf - ./good',
    ]) {
      await lie('tar', script)
      await assertRefused(/liar sent a bad archive/)
    }
  })
})
