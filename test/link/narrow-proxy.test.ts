import assert from 'node:assert/strict'
import { connect, createServer } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { test } from 'node:test'
import { listenOnLoopback } from '../support/basics.ts'
import { Proxy } from '../support/proxy.ts'

test("the proxy's bandwidth is shared by its connections, and loses nothing", async (t) => {
  const sent = Buffer.from(Array.from({ length: 150_000 }, (_, index) => index % 251))
  const server = createServer((socket) => socket.end(sent)).unref()
  const proxy = await Proxy.start(await listenOnLoopback(server), 20)
  t.after(() => proxy.close())
  proxy.bitsPerSecond = 4_000_000
  const start = performance.now()
  const fetch = () => buffer(connect(proxy.port, '127.0.0.1'))
  assert.deepEqual(await Promise.all([fetch(), fetch()]), [sent, sent])
  assert(performance.now() - start >= 600, 'twice 150 kB take 0.6 s at 4 Mbit/s')
})
