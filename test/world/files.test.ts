import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import type { World } from '../../src/world/world.ts'
import { BSD } from '../support/bsd.ts'
import { startMachine, type TestMachine } from '../support/machine.ts'
import { FLAVOURS } from '../support/machine-options.ts'
import { POWERSHELL, POWERSHELL_LITTER } from '../support/powershell.ts'
import { Random } from '../support/random.ts'
import { requestsOf } from '../support/steps.ts'
import { FULL_ACCESS, READ_ONLY, WORKSPACE_WRITE, worldOn } from '../support/world.ts'

const CREATE = { kind: 'createIfAbsent' } as const
const edit = (oldString: string, newString: string) => ({ oldString, newString, replaceAll: false })

/** A stat that hides fractions of a second, as some file systems do. */
const COARSE_STAT = `#!/bin/sh\nout=$(busybox stat "$@") ; code=$?\n[ -z "$out" ] || printf '%s\\n' "$out" | sed 's/\\.[0-9]\\{9\\}/.000000000/g'\nexit $code`

const KINDS = { gnu: FLAVOURS.gnu, busybox: FLAVOURS.busybox, bsd: BSD, powershell: POWERSHELL }

for (const [flavour, options] of Object.entries(KINDS)) {
  describe(`files on ${flavour}`, () => {
    let machine: TestMachine
    let world: World
    const at = (path: string) => {
      world.beginStep()
      return world.files.resolve(path.startsWith('/') ? path : `/srv/app/${path}`)
    }
    const seen = async (path: string) => {
      const ref = await at(path)
      const { version } = (await world.files.stat(ref))!
      return { ref, version, text: await world.files.readText(ref) }
    }

    before(async () => {
      const mounts = { '/small': 'size=256k' }
      machine = await startMachine({ ...options, sshdConfig: 'MaxSessions 1', mounts })
      world = worldOn(machine)
    })
    after(async () => {
      await world.close()
      await machine.assertClean(POWERSHELL_LITTER)
      await machine.stop()
    })

    test('any name can be written, read and listed, beside names that are not UTF-8', async () => {
      await machine.sh(`mkdir names; printf gbk >"names/$(printf '\\377\\260')"`)
      const names = [
        "it's",
        'two\nlines\n',
        '-rf',
        'space ',
        '$(x) `y` *',
        '中文🙂',
        '1 2|.',
        '\\n',
      ]
      for (const name of names) {
        await world.files.writeText(await at(`names/${name}`), name, CREATE, WORKSPACE_WRITE)
        assert.equal(await machine.read(`names/${name}`), name)
        assert.equal((await seen(`names/${name}`)).text, name)
      }
      const listed = await world.files.listDir(await at('names'))
      assert.deepEqual(listed.map(({ name }) => name).sort(), [...names, '\ufffd\ufffd'].sort())
      const odd = listed.find(({ name }) => name[0] === '\ufffd')!
      // .NET can list such a file, but not open it.
      if (flavour !== 'powershell') assert.equal(await world.files.readText(odd.ref), 'gbk')
      assert.equal((await world.files.listNames('/srv/app/names')).entries.length, listed.length)
    })

    test('a write makes folders, keeps the mode and line endings, and goes through links', async () => {
      await world.files.writeText(await at('new/deep/file'), 'x', CREATE, WORKSPACE_WRITE)
      assert.equal(await machine.sh('busybox stat -c %a new/deep new/deep/file'), '755\n644\n')
      await machine.sh(`printf 'a\\r\\nb\\r\\n' >run; chmod 750 run; ln -s ../run new/link`)
      const { ref, version } = await seen('new/link')
      assert.equal(ref.realPath, '/srv/app/run')
      await world.files.editText(ref, edit('a\nb', 'c\nd'), { version }, WORKSPACE_WRITE)
      assert.equal(
        await machine.sh('cat run; busybox stat -c %a run; readlink new/link'),
        'c\r\nd\r\n750\n../run\n',
      )
      assert.equal((await world.files.lstat('/srv/app/new/link'))?.type, 'symlink')
    })

    test('an edit of a file already read is one request, and still sees an outside edit', async () => {
      await machine.write('guarded', 'one')
      const { ref, version } = await seen('guarded')
      await world.files.resolve('/srv/app')
      let next = { version }
      const requests = await requestsOf(world, async () => {
        world.beginStep()
        const known = await world.files.resolve(ref.path, { forWrite: true })
        next = await world.files.editText(known, edit('one', 'two'), next, WORKSPACE_WRITE)
      })
      assert.equal(requests, 1)
      await machine.sh('printf six >guarded')
      for (const oldString of ['two', 'six']) {
        world.beginStep()
        const attempt = world.files.editText(ref, edit(oldString, 'ten'), next, WORKSPACE_WRITE)
        await assert.rejects(attempt, { code: 'FS_STALE_VERSION' })
      }
      assert.equal(await machine.sh('cat guarded; ls -A | grep -c farhand || :'), 'six0\n')
    })

    test('of writes that race on one version, exactly one wins', async () => {
      await machine.write('raced', '0')
      const { ref, version } = await seen('raced')
      const intent = { kind: 'replaceIfVersion', version } as const
      const writes = [1, 2, 3].map((n) => world.files.writeText(ref, `${n}`, intent, FULL_ACCESS))
      const statuses = (await Promise.allSettled(writes)).map(({ status }) => status)
      assert.deepEqual(statuses, ['fulfilled', 'rejected', 'rejected'])
      assert.equal(await machine.read('raced'), '1')
    })

    test('each kind of bad target has its own code', async () => {
      await machine.sh(`mkdir bad bad/shut; cd bad; echo x >file; echo x >secret; mkfifo fifo
        ln -s loop loop; ln -s nowhere dangling; printf 'a\\0b' >binary; printf '\\377' >latin
        chmod 0 shut secret`)
      const read = async (path: string) => world.files.readText(await at(`bad/${path}`))
      const create = async (path: string) =>
        world.files.writeText(await at(path), '', CREATE, FULL_ACCESS)
      const list = async (path: string) => world.files.listDir(await at(`bad/${path}`))
      const cases: [() => Promise<unknown>, string][] = [
        [() => read('missing'), 'FS_NOT_FOUND'],
        [() => read('dangling'), 'FS_NOT_FOUND'],
        [() => read('file/below'), 'FS_NOT_FOUND'],
        [() => read('fifo'), 'FS_NOT_REGULAR_FILE'],
        [() => read('binary'), 'FS_NOT_TEXT'],
        [() => read('latin'), 'FS_NOT_TEXT'],
        [() => read('secret'), 'FS_PERMISSION_DENIED'],
        [() => read('shut/x'), 'FS_PERMISSION_DENIED'],
        [() => read('loop'), 'FS_IO_ERROR'],
        [() => create('bad/file'), 'FS_NOT_OBSERVED'],
        [() => create('bad/shut'), 'FS_NOT_REGULAR_FILE'],
        [() => create('/etc/new'), 'FS_PERMISSION_DENIED'],
        [() => list('file'), 'FS_NOT_DIRECTORY'],
        [() => list('missing'), 'FS_NOT_FOUND'],
        [() => list('shut'), 'FS_PERMISSION_DENIED'],
        [async () => world.files.readBytes(await at('bad/file'), undefined, 1), 'FS_TOO_LARGE'],
        [async () => world.files.readText(await at('bad/file'), AbortSignal.abort()), 'FS_ABORTED'],
      ]
      for (const [attempt, code] of cases) await assert.rejects(attempt, { code }, String(attempt))
    })

    test('the fence goes by real paths, checked when the file is replaced', async () => {
      await machine.sh(
        'mkdir fenced /small/out; echo x >fenced/f; echo x >/small/out/f; ln -s /small/out door',
      )
      const denied = { code: 'FS_SANDBOX_DENIED' }
      const write = async (path: string, policy: typeof READ_ONLY | typeof WORKSPACE_WRITE) =>
        world.files.writeText(await at(path), 'y', undefined, policy)
      await assert.rejects(write('door/new', WORKSPACE_WRITE), denied)
      await assert.rejects(write('missing/../door/new', WORKSPACE_WRITE), denied)
      await assert.rejects(write('fenced/f', READ_ONLY), denied)
      const control = await at(
        `${world.link.facts!.outputDir}/../control/x`.replace('output/../', ''),
      )
      await assert.rejects(
        world.files.writeText(control, '', undefined, { ...WORKSPACE_WRITE, root: '/' }),
        denied,
      )
      await write('/tmp/allowed', WORKSPACE_WRITE)

      const { ref, version } = await seen('fenced/f')
      await machine.sh('rm /tmp/allowed; rm -r fenced; ln -s /small/out fenced')
      await assert.rejects(
        world.files.editText(ref, edit('x', 'y'), { version }, WORKSPACE_WRITE),
        denied,
      )
      assert.equal(await machine.sh('cat /small/out/*'), 'x\n')
    })

    test('a large file streams, and an edit of it sends only the change', async () => {
      const random = new Random()
      const lines = Array.from({ length: 150_000 }, (_, n) => `${n} ${random.text(8)}`)
      const text = lines.join('\n').replaceAll('\r', '')
      const { version } = await world.files.writeText(await at('large'), text, CREATE, FULL_ACCESS)
      await machine.sh('cp large copy')
      const ref = await at('copy')
      assert((await Array.fromAsync(world.files.streamText(ref))).join('') === text)
      const range = await world.files.readByteRange(ref, { offset: 1_000_001, length: 1_500_000 })
      assert(range.equals(Buffer.from(text).subarray(1_000_001, 2_500_001)))
      await world.files.editText(
        await at('large'),
        edit('\n70000 ', '\nmid '),
        { version },
        FULL_ACCESS,
      )
      assert((await machine.read('large')) === text.replace('\n70000 ', '\nmid '))
    })

    test('a full disk leaves the old file whole', async () => {
      await machine.write('/small/kept', 'old')
      const write = world.files.writeText(
        await at('/small/kept'),
        'x'.repeat(1e6),
        undefined,
        FULL_ACCESS,
      )
      await assert.rejects(write, { code: 'FS_IO_ERROR', message: /no space left/ })
      assert.equal(
        await machine.sh('cat /small/kept; ls -A /small | grep -c farhand || :'),
        'old0\n',
      )
    })

    test('probes above a touched file ride along, and end with the step', async (t) => {
      t.mock.method(performance, 'now', () => 0)
      await machine.sh('mkdir -p a/b/c; echo hi >a/b/c/f; echo rules >a/AGENTS.md')
      world.files.watchNames(['AGENTS.md'])
      const probe = async (folder: string) =>
        world.files.stat(await world.files.resolve(`/srv/app/${folder}/AGENTS.md`))
      const requests = await requestsOf(world, async () => {
        await seen('a/b/c/f')
        assert.equal(await probe('a/b'), undefined)
        assert.equal((await probe('a'))?.size, 6)
      })
      assert.equal(requests, 1)
      await machine.sh('echo new >a/b/AGENTS.md')
      world.beginStep()
      assert.equal((await probe('a/b'))?.size, 4)
    })
  })
}

test('where times are whole seconds, an edit of the same size is still a new version', async (t) => {
  const machine = await startMachine({ programs: { stat: COARSE_STAT }, files: { f: 'one' } })
  const world = worldOn(machine)
  t.after(() => world.close().then(() => machine.stop()))
  const ref = await world.files.resolve('/srv/app/f')
  let { version } = (await world.files.stat(ref))!
  // Three rounds, so that one surely falls within a second.
  for (const text of ['two', 'six', 'ten']) {
    const intent = { kind: 'replaceIfVersion', version } as const
    ;({ version } = await world.files.writeText(ref, 'own', intent, FULL_ACCESS))
    await machine.sh(`printf ${text} >f`)
    const late = world.files.writeText(ref, 'bad', { ...intent, version }, FULL_ACCESS)
    await assert.rejects(late, { code: 'FS_STALE_VERSION' })
    ;({ version } = (await world.files.stat(ref))!)
  }
})

test('a file that holds far more than its stated size is not read without end', async (t) => {
  const machine = await startMachine({ files: { f: 'x'.repeat(600_000) } })
  const world = worldOn(machine)
  t.after(() => world.close().then(() => machine.stop()))
  const ref = await world.files.resolve('/srv/app/f')
  const { version } = (await world.files.stat(ref))!
  await machine.sh('truncate -s 300M f')
  const attempt = world.files.editText(ref, edit('x', 'y'), { version }, FULL_ACCESS)
  await assert.rejects(attempt, { code: 'FS_STALE_VERSION' })
  assert(world.link.requestCount < 40, `${world.link.requestCount} requests`)
})

test('a window of a file that has grown since it was counted shows no blank for a new line', async (t) => {
  // This wc counts 100 lines that the window did not see.
  const wc = `#!/bin/sh\ncount=$(busybox wc "$@"); [ "$count" -lt 9 ] || count=$((count + 100)); echo $count`
  const machine = await startMachine({ programs: { wc } })
  const world = worldOn(machine)
  t.after(() => world.close().then(() => machine.stop()))
  await machine.sh('seq 50000 >log')
  const window = { first: 49_999, count: 10, maxLineLength: 2000, maxBytes: 50_000 }
  const ref = await world.files.resolve('/srv/app/log', { window })
  assert.equal(await world.files.readText(ref), `${'\n'.repeat(49_998)}49999\n50000\n`)
  assert.match(await world.files.readText(ref), /^1\n2\n/, 'a later read gets the whole file')
})
