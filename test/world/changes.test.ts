import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import type { World } from '../../src/world/world.ts'
import { waitFor } from '../support/basics.ts'
import { BSD } from '../support/bsd.ts'
import { startMachine, type TestMachine } from '../support/machine.ts'
import { FLAVOURS } from '../support/machine-options.ts'
import { fileNeeds } from '../support/needs.ts'
import { POWERSHELL, POWERSHELL_LITTER } from '../support/powershell.ts'
import { FULL_ACCESS, READ_ONLY, runScript, WORKSPACE_WRITE, worldOn } from '../support/world.ts'

const ATTRIBUTE_TOOLS = ['setfacl', 'getfacl', 'setfattr', 'getfattr']
fileNeeds(...ATTRIBUTE_TOOLS)

const CREATE = { kind: 'createIfAbsent' } as const
const DENIED = { code: 'FS_SANDBOX_DENIED' }
const STALE = { code: 'FS_STALE_VERSION' }
const KINDS = {
  gnu: FLAVOURS.gnu,
  'gnu as root': { rootLogin: true },
  busybox: { busybox: true, keep: ['bash', ...ATTRIBUTE_TOOLS] },
  bsd: BSD,
  powershell: POWERSHELL,
}

for (const [kind, options] of Object.entries(KINDS)) {
  describe(`changes on ${kind}`, () => {
    let machine: TestMachine
    let world: World
    const asRoot = (script: string) => machine.sh(`cd /srv/app\n${script}`, { root: true })
    const at = (path: string) => {
      world.beginStep()
      return world.files.resolve(path.startsWith('/') ? path : `/srv/app/${path}`)
    }
    const versionOf = async (path: string) => (await world.files.stat(await at(path)))!
    const edit = async (path: string, oldString: string, newString: string) => {
      const change = { oldString, newString, replaceAll: false }
      return world.files.editText(await at(path), change, undefined, FULL_ACCESS)
    }

    before(async () => {
      machine = await startMachine({ ...options, mounts: { '/small': 'size=256k' } })
      world = worldOn(machine)
    })
    after(async () => {
      assert.equal(await asRoot('find . /small -name ".farhand*"'), '')
      await world.close()
      await machine.assertClean(POWERSHELL_LITTER)
      await machine.stop()
    })

    test('an edit changes only the content', async () => {
      const files = ['listed', 'theirs', 'linked', 'shut/in', 'inherits/f', 'read-only']
      // The stand-in's sshd sees no later mount, and its cp -p copies no extended attribute.
      if (kind !== 'bsd') files.push('mounted', 'marked')
      await asRoot(`mkdir shut inherits; touch ${files.join(' ')} source; chown dev inherits ${files.join(' ')}
        chmod 640 listed; setfacl -m u:33:rw listed
        chown 33:4242 theirs; chmod 660 theirs
        ln linked twin; chown dev source; [ ! -e mounted ] || mount --bind source mounted
        setfacl -d -m u:33:rw inherits
        [ ! -e marked ] || setfattr -n user.origin -v here marked
        for file in ${files.join(' ')}; do echo 'one two' >$file; done; chmod 444 read-only`)
      const attributes = () =>
        asRoot(`getfacl -n ${files.join(' ')}; getfattr -d ${files.join(' ')}`)
      const given = await attributes()
      for (const file of files) {
        await edit(file, 'one', 'a longer one')
        const { version } = await edit(file, 'a longer one two', '1')
        assert.equal(await asRoot(`cat ${file}`), '1\n', file)
        assert.equal(version, (await versionOf(file)).version, file)
      }
      assert.equal(await attributes(), given)
      assert.equal(await asRoot('cat twin source'), kind === 'bsd' ? '1\n' : '1\n1\n')
    })

    test("another's file keeps its owner, or is not written", async () => {
      await asRoot('echo old >site; chown 33:33 site; chmod 644 site')
      const attempt = edit('site', 'old', 'new')
      if (kind === 'gnu as root') await attempt
      else await assert.rejects(attempt, { code: 'FS_PERMISSION_DENIED' })
      const text = kind === 'gnu as root' ? 'new' : 'old'
      assert.equal(
        await asRoot('cat site; busybox stat -c "%u:%g %a" site'),
        `${text}\n33:33 644\n`,
      )
    })

    if (kind !== 'busybox') {
      test('an ordinary file is replaced, so a program that has it open is not disturbed', async () => {
        await machine.write('plain', 'old')
        const inode = await machine.sh('ls -i plain')
        await edit('plain', 'old', 'new')
        assert.notEqual(await machine.sh('ls -i plain'), inode)
      })
    }

    test('a write in place that does not fit leaves the old content', async () => {
      await asRoot('cd /small; echo old >a; ln a b; chown dev a')
      const attempt = edit('/small/a', 'old', 'x'.repeat(150_000))
      await assert.rejects(attempt, { code: 'FS_IO_ERROR', message: /no space left/ })
      assert.equal(await machine.read('/small/b'), 'old\n')
    })

    test('any bytes can be written, under the guards of text', async () => {
      const bytes = Buffer.from(Array.from({ length: 70_000 }, (_, n) => (n * 7) % 256))
      const write = async (path: string, intent, policy = WORKSPACE_WRITE) =>
        world.files.writeBytes(await at(path), bytes, intent, policy)
      const { operation, version } = await write('bin/data', CREATE)
      assert.equal(operation, 'create')
      assert(bytes.equals(await machine.readBytes('bin/data')))
      await assert.rejects(write('bin/data', CREATE), { code: 'FS_NOT_OBSERVED' })
      const intent = { kind: 'replaceIfVersion', version }
      assert.equal((await write('bin/data', intent)).operation, 'update')
      await assert.rejects(write('bin/data', intent), STALE)
      await assert.rejects(write('/small/data', undefined), DENIED)
    })

    test('a delete is fenced and guarded, and removes what a link leads to', async () => {
      await machine.sh(
        `mkdir d; printf 'a\\r\\n' >d/f; ln -s f d/link; echo x >/small/x; ln -s /small/x d/out`,
      )
      const remove = async (path: string, expected?, policy: any = WORKSPACE_WRITE) =>
        world.files.deleteFile(await at(path), expected, policy)
      const old = await versionOf('d/f')
      await machine.sh(`printf 'b\\r\\n' >>d/f`)
      await assert.rejects(world.files.deleteFile(await at('d/f'), old, WORKSPACE_WRITE), STALE)
      await assert.rejects(remove('d/f', undefined, READ_ONLY), DENIED)
      await assert.rejects(remove('d/out'), DENIED)
      await assert.rejects(remove('d'), { code: 'FS_NOT_REGULAR_FILE' })
      await assert.rejects(remove('d/missing'), STALE)

      // The hub believes this version to be current, so only the machine can refuse.
      const [ref, seen] = [await at('d/f'), await versionOf('d/f')]
      await machine.sh('touch -d 2001-01-01 d/f')
      await assert.rejects(world.files.deleteFile(ref, seen, WORKSPACE_WRITE), STALE)

      assert.deepEqual(await remove('d/link', await versionOf('d/f')), { before: 'a\nb\n' })
      assert.equal(await machine.sh('ls d; cat /small/x'), 'link\nout\nx\n')
    })

    test('a move is fenced at both ends, and carries the mode and line endings', async () => {
      await machine.sh(
        `mkdir m; seq 1 20000 | sed 's/$/\\r/' >m/a; chmod 751 m/a; echo b >m/b; echo y >/small/y`,
      )
      const move = async (from: string, to: string, more = {}) =>
        world.files.moveFile(await at(from), await at(to), more, WORKSPACE_WRITE)
      await assert.rejects(move('m/a', '/small/moved'), DENIED)
      await assert.rejects(move('/small/y', 'm/y'), DENIED)
      await assert.rejects(move('m/a', 'm/a'), { code: 'FS_SAME_TARGET' })
      await assert.rejects(move('m/a', 'm/c', { expectedSource: { version: 'old' } }), STALE)
      await assert.rejects(move('m/a', 'm/b', { expectedDestination: CREATE }), {
        code: 'FS_NOT_OBSERVED',
      })
      assert.equal(await machine.sh('ls m'), 'a\nb\n')

      const rewrite = (text: string) => text.replace('\n10000\n', '\nmiddle\n')
      const moved = await move('m/a', 'm/new/c', { rewrite, expectedDestination: CREATE })
      assert.equal(moved.sourceDeleted, true)
      assert.equal(moved.destination.version, (await versionOf('m/new/c')).version)
      assert.equal(
        await machine.sh('ls m; busybox stat -c %a m/new/c; sed -n "1p;10000p;20000p" m/new/c'),
        'b\nnew\n751\n1\r\nmiddle\r\n20000\r\n',
      )
      const { destination } = await move('m/new/c', 'm/b')
      assert.deepEqual([destination.operation, destination.before], ['update', 'b\n'])
    })

    if (kind !== 'gnu as root') {
      test('a move whose source cannot be removed says so', async () => {
        await asRoot('mkdir fixed; echo text >fixed/a')
        const [from, to] = [await at('fixed/a'), await at('copied')]
        const moved = await world.files.moveFile(from, to, {}, WORKSPACE_WRITE)
        assert.equal(moved.sourceDeleted || moved.sourceFailure.code, 'FS_PERMISSION_DENIED')
        assert.equal(await machine.sh('cat fixed/a copied'), 'text\ntext\n')
      })
    }

    if (kind === 'gnu' || kind === 'powershell') {
      test('a watch tells of our writes and of what commands did, until it is ended', async () => {
        await machine.sh('mkdir w; echo one >w/f')
        const told: string[] = []
        const watch = async (path: string) =>
          world.files.watch(await at(path), () => told.push(path))
        const stops = [await watch('w'), await watch('w/f'), await watch('w/later')]
        await edit('w/f', 'one', 'two')
        await waitFor('news of the edit', () => told.includes('w/f'))
        assert(!told.includes('w/later'))
        stops[1]!()
        told.length = 0
        await runScript(world, 'touch w/f w/later')
        await waitFor('news of the command', () => told.includes('w') && told.includes('w/later'))
        assert(!told.includes('w/f'))
        for (const stop of stops) stop()
      })
    }
  })
}

test("a cut link does not interrupt a write in place, and a new file has the terminal's umask", async (t) => {
  // The copy waits until the next lane has ended the one that began it.
  const dd = `#!/bin/sh
case $* in *of=/srv/app/a*notrunc) [ ! -e /tmp/fail ] || exit 1; : >/tmp/began; until [ -e /tmp/go ]; do sleep 0.02; done ;; esac
exec /opt/dd "$@"`
  const machine = await startMachine({
    roundTripMs: 0,
    files: {
      a: 'old text',
      '~/.profile': 'umask 027',
      '~/.bashrc': 'case $- in *i*) umask 027; esac',
    },
    setup: `cp /usr/bin/dd /opt/dd; cat >/usr/bin/dd <<'END'\n${dd}\nEND`,
  })
  const world = worldOn(machine)
  t.after(() => world.close().then(() => machine.stop()))
  await world.files.writeText(await world.files.resolve('/srv/app/n/f'), '', CREATE, FULL_ACCESS)
  assert.equal(await machine.sh('stat -c %a n n/f; rm -r n; ln a b'), '750\n640\n')

  const ref = await world.files.resolve('/srv/app/a')
  const write = world.files.writeText(ref, 'new', undefined, FULL_ACCESS)
  await waitFor('the copy to begin', () => machine.exists('/tmp/began'))
  machine.proxy.cut()
  await assert.rejects(write, /unknown/)
  await world.files.resolve('/srv/app/b')
  await machine.sh('touch /tmp/go')
  await waitFor('the copy to end', async () => (await machine.sh('ls -A; cat b')) === 'a\nb\nnew')

  await machine.sh('touch /tmp/fail')
  const torn = await world.files
    .writeText(ref, 'newer', undefined, FULL_ACCESS)
    .then(() => '', String)
  const [, copy] = /damaged; its whole new content is in "(.*)"/.exec(torn)!
  assert.equal(await machine.read(copy!), 'newer')
})
