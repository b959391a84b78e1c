// The proxy's internet here is a table of names and one server on the loopback. Nothing else is dialled.
import assert from 'node:assert/strict'
import { createServer as createHttpServer } from 'node:http'
import { connect, createServer } from 'node:net'
import { text } from 'node:stream/consumers'
import { test } from 'node:test'
import { httpProxy } from '../../src/forwards/proxy.ts'
import { isPublicAddress } from '../../src/forwards/public-address.ts'
import { listenOnLoopback, run } from '../support/basics.ts'
import { fileNeeds } from '../support/needs.ts'

fileNeeds('curl')
const PUBLIC = '203.0.113.7'
const NAMES: Record<string, string[]> = {
  'pypi.test': [PUBLIC],
  'intranet.test': ['10.1.2.3'],
  'both.test': [PUBLIC, '127.0.0.1'],
}

const site = await listenOnLoopback(
  createHttpServer(async (request, response) => {
    const { host, 'proxy-authorization': credential } = request.headers
    response.end(`${request.method} ${host}${request.url} ${credential} ${await text(request)}`)
  }).unref(),
)
const dialled: string[] = []
const serve = httpProxy('secret', {
  async addressesOf(host) {
    if (host === 'missing.test') throw new Error('no such host')
    return NAMES[host] ?? [host]
  },
  connect(addresses, port) {
    dialled.push(`${addresses.join()} ${port}`)
    return connect(site, '127.0.0.1')
  },
})
const port = await listenOnLoopback(createServer({ allowHalfOpen: true }, serve).unref())

async function curl(credential: string, ...args: string[]) {
  const proxy = ['--noproxy', '', '--proxy', `http://${credential}127.0.0.1:${port}`]
  return (await run(['curl', '-sg', ...proxy, '-w', '|%{http_connect} %{http_code}', ...args]))
    .stdout
}

test('requests and tunnels reach a public host, which never sees the credential', async () => {
  assert.equal(
    await curl('farhand:secret@', '-d', 'body', 'http://pypi.test/a?b'),
    'POST pypi.test/a?b undefined body|000 200',
  )
  assert.equal(
    await curl('farhand:secret@', '--proxytunnel', 'http://pypi.test:443/'),
    'GET pypi.test:443/ undefined |200 200',
  )
  // git asks with no credential first.
  assert.match(
    await curl('farhand:secret@', '--proxy-anyauth', '--proxytunnel', 'http://pypi.test/'),
    /200 200$/,
  )
  assert.deepEqual(dialled.splice(0), [`${PUBLIC} 80`, `${PUBLIC} 443`, `${PUBLIC} 80`])
})

test('without the credential, or to anything but the public internet, nothing is dialled', async () => {
  for (const credential of ['', 'farhand:wrong@']) {
    assert.match(await curl(credential, 'http://pypi.test/'), /407$/)
    assert.match(await curl(credential, '--proxytunnel', 'http://pypi.test/'), /407 000$/)
  }
  for (const host of [
    'intranet.test',
    'both.test',
    '127.1',
    '0x7f000001',
    '[::1]',
    '[::ffff:7f00:1]',
  ]) {
    assert.match(await curl('farhand:secret@', `http://${host}/`), /403$/, host)
    assert.match(
      await curl('farhand:secret@', '--proxytunnel', `http://${host}/`),
      /403 000$/,
      host,
    )
  }
  assert.match(await curl('farhand:secret@', 'http://missing.test/'), /no such host\n\|000 502$/)
  assert.deepEqual(dialled, [])
})

test("only addresses of the internet are public, and not those of this computer's networks", () => {
  const own = ['198.51.100.20/24', '2001:db8:1::5/64']
  const closed = `0.0.0.0 10.0.0.1 100.100.1.1 127.8.8.8 169.254.1.1 172.31.0.1 192.168.1.1 224.0.0.1 255.255.255.255
    :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 198.51.100.20 198.51.100.21 2001:db8:1::9`
  assert.deepEqual(
    closed.split(/\s+/).filter((address) => isPublicAddress(address, own)),
    [],
  )
  assert.ok(
    [PUBLIC, '172.32.0.1', '2001:db8:2::1'].every((address) => isPublicAddress(address, own)),
  )
})
