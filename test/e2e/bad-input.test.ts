// Each mistake gets one sentence with the next step, and nothing runs on the hub instead.
import assert from 'node:assert/strict'
import { readdirSync, writeFileSync } from 'node:fs'
import { after, test } from 'node:test'
import { freePort, tempFolder } from '../support/basics.ts'
import { createDsh, type LaunchOptions } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'

const [devbox, locked, reinstalled] = await Promise.all([
  startMachine({
    files: { 'file.txt': '', 'My App/here': '', '~/app/here': '' },
    setup: 'mkdir -m 700 /srv/shut',
  }),
  startMachine({ name: 'locked' }),
  startMachine({ name: 'reinstalled' }),
])
after(() => Promise.all([devbox, locked, reinstalled].map((machine) => machine.stop())))
writeFileSync(`${locked.folder}/sshd/authorized_keys`, '')
await reinstalled.changeHostKey()

// The resolver rejects a name with an empty label by itself, so no query leaves this machine.
const sshConfig = `${tempFolder()}/ssh_config`
writeFileSync(
  sshConfig,
  `Host typo\n  HostName no..such..host\nHost down\n  HostName 127.0.0.1\n  Port ${await freePort()}\n`,
)
const dsh = await createDsh({ machines: [devbox, locked, reinstalled, { sshConfig }] })

const row = (config: string): LaunchOptions => ({
  patch: `- insert:\n    - { id: world, name: dsh-farhand/world, config: ${config} }\n`,
})

const MISTAKES: [string, LaunchOptions, RegExp][] = [
  ['an unknown host', { workspace: 'typo:/srv/app' }, /Cannot find.*typo.*spelling/],
  ['a closed port', { workspace: 'down:/srv/app' }, /Cannot reach down.*check/],
  ['a refused login', { workspace: 'locked:/srv/app' }, /locked refused the login.*ssh -v locked/],
  [
    'a changed host key',
    { workspace: 'reinstalled:/srv/app' },
    /key of reinstalled has changed.*known_hosts/,
  ],
  [
    'a missing directory',
    { workspace: 'devbox:/srv/none' },
    /\/srv\/none.*devbox|devbox.*\/srv\/none/,
  ],
  ['a directory that only the hub has', { workspace: `devbox:${dsh.cwd}` }, /devbox/],
  [
    'a file for a directory',
    { workspace: 'devbox:/srv/app/file.txt' },
    /file\.txt.*(directory|folder)/,
  ],
  ['a directory that is not permitted', { workspace: 'devbox:/srv/shut/app' }, /\/srv\/shut/],
  ['an empty address', { workspace: '' }, /FARHAND_WORKSPACE=/],
  ['an address with no host', { workspace: '/srv/app' }, /:\//],
  ['an ssh option for a host', { workspace: '-oProxyCommand=false:/srv/app' }, /login.*sshArgs/],
  ['a config with no cwd', row('{ login: devbox }'), /"cwd"/],
  ['a config that is a list', row('[devbox]'), /"login"/],
  [
    'a misspelt setting',
    row('{ login: devbox, cwd: /srv/app, sshOptions: [] }'),
    /sshOptions.*sshArgs/,
  ],
  [
    'a setting of the wrong type',
    row('{ login: devbox, cwd: /srv/app, multiplex: 3 }'),
    /multiplex/,
  ],
  [
    'an option that ssh rejects',
    row('{ login: devbox, cwd: /srv/app, sshArgs: [-o, Nope=1] }'),
    /nope/i,
  ],
]

for (const [mistake, options, expected] of MISTAKES) {
  test(`${mistake} is explained in one sentence`, async () => {
    const requestsBefore = dsh.model.requestCount
    const { code, stdout, stderr } = await dsh.prompt('Write a file', options)
    assert.notEqual(code, 0)
    assert.match(stderr, expected)
    assert.equal((stdout + stderr).trim().split('\n').length, 1, stdout + stderr)
    assert.equal(dsh.model.requestCount, requestsBefore, 'the model was never asked')
    assert.deepEqual(readdirSync(dsh.cwd), [])
  })
}

test('a refused login is tried once', () => {
  assert.equal(locked.sshdLog().match(/^Connection from/gm)?.length, 1)
})

for (const [workspace, directory] of [
  [' devbox:/srv//app/My App/\r', '/srv/app/My App'],
  ['dev@devbox:~/app', '/home/dev/app'],
  ['devbox:app/.', '/home/dev/app'],
]) {
  test(`${JSON.stringify(workspace)} means ${directory}`, async () => {
    await dsh.headless(
      async (agent) => assert.equal(await agent.bash('pwd; ls'), `${directory}\nhere\n`),
      { workspace },
    )
  })
}

test('none of that leaves anything behind', async () => {
  await devbox.assertClean()
  assert.deepEqual(dsh.processes(), [])
})
