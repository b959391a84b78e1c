import assert from 'node:assert/strict'
import { test } from 'node:test'
import { LogTail } from '../../src/web/jobs/log-tail.ts'
import { Random } from '../support/random.ts'

test('a log reads the same wherever its pieces are cut', () => {
  const random = new Random()
  const log = Buffer.from('开始\r\n 1%\r 2%\r 3%\r100%\nloss 0.5 ✓\n')
  for (let round = 0; round < 200; round++) {
    const tail = new LogTail(1000)
    for (let at = 0; at < log.length; at = tail.next) {
      tail.add(at, log.length, log.subarray(at, at + random.int(1, 6)))
    }
    assert.deepEqual([tail.text, tail.isCut], ['开始\r\n 3%\r100%\nloss 0.5 ✓\n', false])
  }
})

test('a log that outruns the page is taken up at its end, and marked as cut', () => {
  const tail = new LogTail(4)
  tail.add(0, 100, Buffer.from('old\n'))
  assert.equal(tail.next, -4)
  tail.add(96, 100, Buffer.from('new\n'))
  assert.deepEqual([tail.text, tail.isCut, tail.next], ['new\n', true, 100])
})
