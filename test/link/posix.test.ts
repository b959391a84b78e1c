// The far side under each kind of sh, with no ssh in between.
import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { nameFromBytes, nameToBytes } from '../../src/link/names.ts'
import { posixDialect } from '../../src/link/posix/dialect.ts'
import { put } from '../../src/link/protocol/changes.ts'
import { mkdir, read } from '../../src/link/protocol/files.ts'
import { run, tempFolder } from '../support/basics.ts'
import { needs } from '../support/needs.ts'
import { Random } from '../support/random.ts'
import { localLane } from './local-lane.ts'

function create(path: string, bytes: Buffer) {
  const same = { guard: 'absent', checksum: '', mode: '', keepHead: 0, keepFrom: 0 }
  const none = { spare: '', basis: '', basisGuard: '', umask: '' }
  return put({ ...same, ...none, path, real: path, temp: `${path}.tmp`, size: bytes.length }, bytes)
}

for (const shell of [['dash'], ['bash', '--posix'], ['busybox', 'sh']]) {
  describe(shell[0]!, needs(shell[0]!), () => {
    test('any name and any bytes arrive unchanged, packed or not', async (t) => {
      const lane = await localLane(t, posixDialect, [...shell, '-s', 'lane'])
      const random = new Random()
      const folder = tempFolder()
      for (let round = 0; round < 40; round++) {
        const odd = Buffer.from(random.bytes(4).filter((byte) => byte !== 0 && byte !== 0x2f))
        const path = `${folder}/${round}${random.text(4)}${nameFromBytes(odd)}`
        const bytes = random.bytes(round === 0 ? 300_000 : random.int(0, 3000))
        const [written, blocks] = lane.callInOrder([create(path, bytes), read(path, 0, 5)])
        assert.equal((await written).status, 'done', JSON.stringify(path))
        assert.deepEqual(readFileSync(nameToBytes(path)), bytes)
        assert.deepEqual((await blocks).bytes, bytes)
      }
    })

    test('an unknown operation fails, and what follows it does not run', async (t) => {
      const lane = await localLane(t, posixDialect, [...shell, '-s', 'lane'])
      const folder = tempFolder()
      for (const inLane of [true, false]) {
        const unknown = { operation: 'nothing', args: {}, inLane, read: () => 'answered' }
        for (const result of lane.callInOrder([unknown, mkdir(`${folder}/made`)])) {
          await assert.rejects(result, { code: 'request-failed', message: /no operation nothing/ })
        }
      }
      await lane.ping()
      assert.deepEqual(readdirSync(folder), [])
    })

    test('a request cut at any byte does nothing', async () => {
      const folder = tempFolder()
      const path = join(folder, "a'\n}")
      const content = Buffer.from(`'\n}\ntouch ${folder}/x\n`)
      const request = posixDialect.requests(
        [{ id: 1, operation: 'put', args: { path, content } }],
        0,
      )
      // A function that any part of the request would reach stands in for the lane's own.
      const prelude = Buffer.from(`in_worker() { : >${folder}/ran; }\n`)
      for (let cut = 0; cut < request.lastIndexOf('}') + 1; cut++) {
        await run(shell, { input: Buffer.concat([prelude, request.subarray(0, cut)]) })
        assert.deepEqual(readdirSync(folder), [], `cut after ${cut} bytes`)
      }
      await run(shell, { input: Buffer.concat([prelude, request]) })
      assert(existsSync(join(folder, 'ran')))
    })
  })
}
