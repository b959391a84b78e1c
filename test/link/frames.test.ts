import assert from 'node:assert/strict'
import { test } from 'node:test'
import { frameReader, MarkSplitter, newMark, partMark, Reply } from '../../src/link/frames.ts'
import { nameFromBytes, nameToBytes } from '../../src/link/names.ts'
import { Random } from '../support/random.ts'

test('frames survive any chunking, and bytes that nearly are the mark', () => {
  const random = new Random()
  for (let round = 0; round < 300; round++) {
    const mark = newMark()
    const nearMark = () => Buffer.from(`${mark.slice(0, random.int(0, mark.length - 1))}\0`)
    const part = () => Buffer.concat([nearMark(), random.bytes(random.int(0, 40)), nearMark()])
    const frames = Array.from({ length: 3 }, (_, id) => ({
      name: String(id),
      parts: Array.from({ length: random.int(0, 4) }, part),
    }))
    const stream = Buffer.concat(
      frames.flatMap(({ name, parts }) => [
        Buffer.from(`noise${mark}reply ${name}\n`),
        ...parts.flatMap((bytes) => [Buffer.from(`${partMark(mark)},`), bytes]),
        Buffer.from(mark),
      ]),
    )
    const seen: typeof frames = []
    const read = frameReader(mark, ({ name, body }) => {
      const reply = new Reply(mark, body)
      seen.push({ name, parts: frames[seen.length]!.parts.map(() => reply.bytes()) })
      assert.throws(() => reply.bytes(), /part missing/)
    })
    for (let at = 0, size; at < stream.length; at += size) {
      read(stream.subarray(at, at + (size = random.int(1, 60))))
    }
    assert.deepEqual(seen, frames, `seed ${random.seed}, round ${round}`)
  }
})

test('a frame without end is refused instead of filling memory', () => {
  const read = frameReader(newMark(), () => assert.fail('there is no frame'))
  const megabyte = Buffer.alloc(1024 * 1024)
  assert.throws(() => {
    for (let sent = 0; sent < 200; sent++) read(megabyte)
  }, /more than 128 MiB/)
})

test('a reply whose pieces broke off is an error, not a short answer', () => {
  const mark = newMark()
  const body = `${partMark(mark)},half`
  assert.throws(() => new Reply(mark, Buffer.from(body), 1), /broke off/)
  assert.equal(new Reply(mark, Buffer.from(`${body}${partMark(mark)}.`), 1).text(), 'half')
})

test('a prompt with no newline is not held back', () => {
  let seen = ''
  const splitter = new MarkSplitter(
    newMark(),
    (bytes) => (seen += bytes.toString()),
    () => assert.fail('there is no mark'),
  )
  splitter.push(Buffer.from('dsh> '))
  assert.equal(seen, 'dsh> ')
})

test('any name goes back to the machine as the bytes that it came as', () => {
  const random = new Random()
  for (let round = 0; round < 2000; round++) {
    const raw = random.bytes(random.int(0, 6)).filter((byte) => byte !== 0)
    const bytes = Buffer.concat([Buffer.from(`/${random.text(3)}/`), raw])
    assert.deepEqual(nameToBytes(nameFromBytes(bytes)), bytes)
  }
  assert.throws(() => nameToBytes('a\0b'), /null bytes/)
})
