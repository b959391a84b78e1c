import assert from 'node:assert/strict'
import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { test } from 'node:test'
import { BrokenArchive, readArchive } from '../../src/transfer/posix/tar-reader.ts'
import { END_OF_ARCHIVE, headerOf, paddingAfter } from '../../src/transfer/posix/tar-writer.ts'
import { run } from '../support/basics.ts'
import { Random } from '../support/random.ts'

const random = new Random()
const nameOf = (length: number) => random.bytes(length).toString('latin1').replaceAll('\0', '0')
const files = Array.from({ length: 60 }, () => ({
  name: nameOf(random.pick([1, 99, 100, 101, 511, 512, 3000])),
  content: random.bytes(random.pick([0, 1, 511, 512, 513, 4000])),
}))
const archive = Buffer.concat([
  ...files.flatMap(({ name, content }) => [
    ...headerOf({ name, kind: '0', mode: 0o644, size: content.length, mtimeMs: 0 }, false),
    content,
    paddingAfter(content.length),
  ]),
  END_OF_ARCHIVE,
])

async function read(bytes: Buffer) {
  const chunks = []
  for (let at = 0; at < bytes.length;) chunks.push(bytes.subarray(at, (at += random.int(1, 3000))))
  const members = []
  for await (const { name, content } of readArchive(Readable.from(chunks))) {
    members.push({ name, content: Buffer.isBuffer(content) ? content : await buffer(content) })
  }
  return members
}

test('any names and contents come back, however the bytes are split', async () => {
  assert.deepEqual(await read(archive), files)
  assert.deepEqual(await read(Buffer.concat([archive, archive])), [...files, ...files])
})

test('a cut archive never yields part of a file', async () => {
  for (let count = 0; count < 100; count++) {
    const members = await read(archive.subarray(0, random.int(0, archive.length))).catch(
      (error) => {
        assert.ok(error instanceof BrokenArchive)
        return []
      },
    )
    assert.deepEqual(members, files.slice(0, members.length))
  }
})

test('endless padding is refused', async () => {
  await assert.rejects(read(Buffer.alloc(1 << 20)), /endless padding/)
})

test('a size past 8 GiB is understood by tar and by the reader', async () => {
  const size = 20 * 2 ** 30 + 1
  const header = Buffer.concat(
    headerOf({ name: 'huge', kind: '0', mode: 0o644, size, mtimeMs: 0 }, false),
  )
  assert.match((await run(['tar', '-tvf', '-'], { input: header })).stdout, new RegExp(` ${size} `))
  assert.equal((await readArchive(Readable.from([header])).next()).value.size, size)
})
