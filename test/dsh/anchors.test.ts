import assert from 'node:assert/strict'
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import path, { dirname, join } from 'node:path'
import { test } from 'node:test'
import { anchorSegments, placeOf } from '../../src/dsh/anchor-path.ts'
import { Anchors } from '../../src/dsh/anchors.ts'
import { recentPlaces } from '../../src/dsh/web/folders.ts'
import { CHECKOUT, tempFolder } from '../support/basics.ts'
import { Random } from '../support/random.ts'

const machineId = '0123456789ab'
const machine = { id: machineId, name: 'devbox' }
const HUBS = [
  { hub: path.posix, root: '/home/me/.dsh/farhand/workspaces' },
  { hub: path.win32, root: 'C:\\Users\\me\\.dsh\\farhand\\workspaces' },
]
const FIXTURE = join(CHECKOUT, 'test/fixtures/anchors-1')

function randomPaths(): string[] {
  const random = new Random()
  const odd = [
    'con',
    'NUL.txt',
    'com1',
    'aux .x',
    '%41',
    '%2e',
    'a.',
    'a ',
    '...',
    'App',
    'app',
    'é',
    'e\u0301',
  ]
  const name = () => (random.chance(0.4) ? random.pick(odd) : `x${random.text(random.int(0, 6))}`)
  return Array.from({ length: 2000 }, () => {
    const names = Array.from({ length: random.int(0, 4) }, name)
    if (random.chance(0.7)) return `/${names.join('/')}`
    const root = random.pick(['C:\\', 'D:\\', '\\\\server\\share\\'])
    return root + names.map((each) => each.replaceAll('\\', '_')).join('\\')
  })
}

test('every remote directory comes back from its anchor, on either kind of hub', () => {
  for (const remote of randomPaths()) {
    for (const { hub, root } of HUBS) {
      const anchor = hub.join(root, ...anchorSegments({ machineId, path: remote }))
      assert.deepEqual(placeOf(anchor, anchor, hub), { machineId, path: remote })
    }
  }
})

test('anchors are legal on Windows, and distinct on a disk blind to case and accents', () => {
  const seen = new Map<string, string>()
  for (const remote of randomPaths()) {
    const segments = anchorSegments({ machineId, path: remote })
    for (const segment of segments) {
      assert.doesNotMatch(segment, /[<>:"/\\|?*\x00-\x1f]|[. ]$|^(con|nul|aux|com1) *(\.|$)/i)
    }
    const folded = segments.join('/').normalize().toLowerCase()
    assert.equal(seen.get(folded) ?? remote, remote)
    seen.set(folded, remote)
  }
})

test('names that dsh joins to an anchor are taken as they are', () => {
  const anchor = join(HUBS[0]!.root, ...anchorSegments({ machineId, path: '/srv/100%' }))
  assert.equal(placeOf(join(anchor, 'a%41/AGENTS.md'), anchor)?.path, '/srv/100%/a%41/AGENTS.md')
  assert.equal(placeOf(join(anchor, '../b%41'), anchor)?.path, '/srv/b%41')
  assert.equal(placeOf(join(anchor, '../../.git'), anchor)?.path, '/.git')
  assert.equal(placeOf(join(anchor, '../../../.git'), anchor), undefined)
})

test('there is nothing above a Windows drive', () => {
  const anchor = join(HUBS[0]!.root, ...anchorSegments({ machineId, path: 'C:\\Work' }))
  assert.equal(placeOf(join(anchor, '../.git'), anchor)?.path, 'C:\\.git')
  assert.equal(placeOf(join(anchor, '../../.git'), anchor), undefined)
})

test('ordinary folders are not anchors', () => {
  for (const local of ['/srv/app', 'app', '/src/farhand/workspaces/a/b', undefined]) {
    assert.equal(placeOf(local), undefined)
  }
})

test('anchors stored by format 1 still open', () => {
  const home = tempFolder()
  cpSync(FIXTURE, home, { recursive: true })
  const stored = JSON.parse(readFileSync(join(home, 'sessions.json'), 'utf8'))
  const listed = new Anchors(home).list()
  assert.equal(listed.length, 2)
  for (const { anchor, path: remote, machineName } of listed) {
    assert.equal(machineName, 'devbox')
    assert.equal(anchor, join(home, stored[remote]))
    assert.deepEqual(placeOf(`/moved/farhand/${stored[remote]}`), { machineId, path: remote })
  }
})

test('recent places come from the stored anchors, the last opened first', () => {
  const home = tempFolder()
  cpSync(FIXTURE, home, { recursive: true })
  const anchors = new Anchors(home)
  const stored = anchors.list().map((anchor) => anchor.path)
  anchors.create(machine, stored[1])
  assert.deepEqual(recentPlaces({ anchors } as never, machineId), [stored[1], stored[0]])
})

test('an anchor is a private real path, even under a linked home', () => {
  const real = join(tempFolder(), 'farhand')
  mkdirSync(real)
  const link = join(tempFolder(), 'link')
  symlinkSync(dirname(real), link)
  const anchor = new Anchors(join(link, 'farhand')).create(machine, '/srv/app/')
  assert.ok(anchor.startsWith(real))
  assert.equal(statSync(anchor).mode & 0o777, 0o700)
  assert.deepEqual(placeOf(anchor), { machineId, path: '/srv/app' })
})

test('a state folder that is itself a link still gives anchors that are recognised', () => {
  const home = join(tempFolder(), 'farhand')
  symlinkSync(tempFolder(), home)
  const anchor = realpathSync(new Anchors(home).create(machine, '/srv/app'))
  assert.deepEqual(placeOf(anchor), { machineId, path: '/srv/app' })
})

test('a retired anchor takes no files, keeps stray ones, and can come back', () => {
  const anchors = new Anchors(join(tempFolder(), 'farhand'))
  const anchor = anchors.create(machine, '/srv/app')
  const other = anchors.create({ id: 'ba9876543210', name: 'other' }, '/srv/app')
  writeFileSync(join(anchor, 'stray.txt'), 'work')

  assert.equal(anchors.retire(machineId).length, 1)
  assert.throws(() => mkdirSync(join(anchor, 'src'), { recursive: true }))
  const kept = readdirSync(dirname(anchor)).find((name) => name.startsWith('app.kept'))!
  assert.equal(readFileSync(join(dirname(anchor), kept, 'stray.txt'), 'utf8'), 'work')
  assert.ok(statSync(other).isDirectory())
  assert.deepEqual(anchors.retire(machineId), [])

  assert.equal(anchors.create(machine, '/srv/app'), anchor)
  assert.deepEqual(readdirSync(anchor), ['AGENTS.md'])
})
