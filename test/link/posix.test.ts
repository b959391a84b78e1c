// The far side under each kind of sh, with no ssh in between.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import type { Argument } from '../../src/link/dialect.ts'
import { newMark } from '../../src/link/frames.ts'
import { Lane } from '../../src/link/lane.ts'
import { nameFromBytes, nameToBytes } from '../../src/link/names.ts'
import { posixDialect } from '../../src/link/posix/dialect.ts'
import { run, tempFolder } from '../support/basics.ts'
import { needs } from '../support/needs.ts'
import { Random } from '../support/random.ts'

function put(path: string, bytes: Buffer, payload: Argument[] = [bytes]): Argument[] {
  return [path, path, 'absent', '', '', `${path}.tmp`, bytes.length, 0, 0, ...payload, [], [], 0]
}

for (const shell of [['dash'], ['bash', '--posix'], ['busybox', 'sh']]) {
  describe(shell[0]!, needs(shell[0]!), () => {
    test('any name and any bytes arrive unchanged', async () => {
      const mark = newMark()
      const child = spawn(shell[0]!, [...shell.slice(1), '-s', 'lane'], { detached: true })
      child.stdin.write(posixDialect.lane(mark).input)
      const closed = once(child, 'close').then(() => undefined)
      const { stdin, stdout, stderr } = child
      const lane = new Lane(
        { stdin, stdout, stderr, closed, close: () => stdin.end() },
        { machineName: 'here', dialect: posixDialect, mark, onNotice: () => undefined },
      )
      const random = new Random()
      const folder = tempFolder()
      try {
        for (let round = 0; round < 60; round++) {
          const odd = Buffer.from(random.bytes(4).filter((byte) => byte !== 0 && byte !== 0x2f))
          const path = `${folder}/${round}${random.text(4)}${nameFromBytes(odd)}`
          const bytes = random.bytes(round === 0 ? 300_000 : random.int(0, 600))
          const reply = await lane.request('put', put(path, bytes))
          assert.equal(reply.text(), '0', `${JSON.stringify(path)}: ${reply.text()}`)
          assert.deepEqual(readFileSync(nameToBytes(path)), bytes)
        }
      } finally {
        stdin.end()
        await closed
      }
    })

    test('a request cut at any byte does nothing', async () => {
      const folder = tempFolder()
      const path = join(folder, "a'\n}")
      const content = Buffer.from(`'\n}\ntouch ${folder}/x\n`)
      const request = posixDialect.request('1', 'put', put(path, content, [0, content]))
      // A function that any part of the request would reach stands in for the lane's own.
      const prelude = Buffer.from(`request() { : >${folder}/ran; }\n`)
      for (let cut = 0; cut < request.lastIndexOf('}') + 1; cut++) {
        await run(shell, { input: Buffer.concat([prelude, request.subarray(0, cut)]) })
        assert.deepEqual(readdirSync(folder), [], `cut after ${cut} bytes`)
      }
      await run(shell, { input: Buffer.concat([prelude, request]) })
      assert(existsSync(join(folder, 'ran')))
    })
  })
}
