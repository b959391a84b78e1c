// What a session sees and touches, through real headless dsh.
import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { after, test } from 'node:test'
import { Anchors } from '../../src/dsh/anchors.ts'
import { waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'
import type { Agent } from '../support/model.ts'
import { skill, withPlugin } from './fixtures.ts'

const machine = await startMachine({
  name: 'devbox',
  files: {
    '.git/HEAD': '',
    'AGENTS.md': 'ROOT-RULE',
    'by-relative/AGENTS.md': 'RELATIVE-RULE',
    'by-relative/a.txt': 'needle',
    'by-absolute/deep/AGENTS.md': 'ABSOLUTE-RULE',
    'by-absolute/deep/b.txt': 'needle',
    '.dsh/skills/deploy/SKILL.md': skill('deploy'),
    '.agents/skills/flat.md': skill('flat'),
    '~/Odd: 100%/{{x}}/note.txt': 'odd',
  },
})
after(() => machine.stop())
await machine.sh('ln -s "Odd: 100%/{{x}}" ~/link')
const workspace = 'devbox:/srv/app'

const dsh = await createDsh({ machines: [machine] })
for (const [path, text] of Object.entries({
  '.git/HEAD': '',
  'AGENTS.md': 'DOTFILES-RULE',
  '.dsh/AGENTS.md': 'GLOBAL-RULE',
  '.dsh/skills/mine/SKILL.md': skill('mine'),
  '.dsh/skills/mine/notes.txt': 'LENT-NOTES',
})) {
  mkdirSync(dirname(join(dsh.home, path)), { recursive: true })
  writeFileSync(join(dsh.home, path), text)
}

function assertNoHubPath(agent: Agent): void {
  const shown = agent.request.messages.filter(({ role }) => role !== 'assistant')
  for (const { content } of shown) assert.ok(!content?.includes(dsh.folder), content!)
}

test('instructions, skills and the prompt follow the machine', async () => {
  await dsh.headless(
    async (agent) => {
      assert.match(agent.context, /working directory is \/srv\/app\./)
      assert.match(agent.context, /remote machine devbox \(Linux/)
      assert.match(agent.context, /session workspace: "\/srv\/app"/)
      for (const told of [/ROOT-RULE/, /GLOBAL-RULE/, /About deploy/, /About flat/, /About mine/]) {
        assert.match(agent.context, told)
      }
      assert.doesNotMatch(
        agent.context,
        /RELATIVE-RULE|ABSOLUTE-RULE|DOTFILES-RULE|not the project/,
      )

      await agent.call('read', { file_path: 'by-relative/a.txt' })
      assert.match(agent.context, /RELATIVE-RULE/)
      await agent.call('read', { file_path: '/srv/app/by-absolute/deep/b.txt' })
      assert.match(agent.context, /ABSOLUTE-RULE/)

      assert.match(
        await agent.call('skill', { name: 'deploy' }),
        /skill: \/srv\/app\/.dsh\/skills\/deploy\n/,
      )
      assert.match(
        await agent.call('skill', { name: 'mine' }),
        /\/dsh-user-skills\/mine\/[^]*Do mine/,
      )
      const file_path = '/dsh-user-skills/mine/notes.txt'
      assert.match(await agent.call('read', { file_path }), /LENT-NOTES/)
      assert.match(await agent.call('write', { file_path, content: 'x' }), /read-only/)
      const above = await agent.call('read', { file_path: '/dsh-user-skills/mine/../../AGENTS.md' })
      assert.match(above, /not found/)
      for (const bad of [`${file_path}/below`, file_path + 'x'.repeat(300)]) {
        assert.match(await agent.call('read', { file_path: bad }), /cannot read "\/dsh-user-skills/)
      }

      await agent.bash(
        `mkdir .dsh/skills/fresh && echo '${skill('fresh')}' >.dsh/skills/fresh/SKILL.md`,
      )
      assert.match(agent.context, /About fresh/)
      await agent.bash(`sed -i 's/About fresh/Changed in place/' .dsh/skills/fresh/SKILL.md`)
      assert.match(agent.context, /Changed in place/)
      assertNoHubPath(agent)
    },
    { workspace },
  )
  assert.equal(readFileSync(join(dsh.dshHome, 'skills/mine/notes.txt'), 'utf8'), 'LENT-NOTES')
})

test('tools, subagents and spills act on the machine, whatever path they are given', async () => {
  const onHub = join(dsh.dshHome, 'AGENTS.md')
  const child = dsh.model.on('Look around', async (agent) => {
    assert.match(agent.context, /ROOT-RULE/)
    assert.match(agent.context, /GLOBAL-RULE/)
    assert.match(await agent.bash('uname -n; pwd'), /^devbox\n\/srv\/app/)
  })
  await dsh.headless(
    async (agent) => {
      assert.match(await agent.bash('uname -n; pwd', { workdir: '/etc' }), /^devbox\n\/etc/)
      assert.match(await agent.bash('pwd', { workdir: '../../../../etc' }), /^\/etc/)
      const names = await agent.bash('env | grep -E "^(DSH_|DEEPSEEK|HUB_)" | cut -d= -f1 | sort')
      assert.deepEqual(names.trim().split('\n'), ['DSH_SESSION_ID', 'DSH_SHELL'])

      assert.match(
        await agent.call('grep', { pattern: 'needle', path: '/srv/app/by-relative' }),
        /^by-relative\/a.txt/m,
      )
      assert.match(
        await agent.call('glob', { pattern: '**/b.txt', path: '/srv/app' }),
        /^by-absolute\/deep\/b.txt/m,
      )

      await agent.call('write', { file_path: 'many.txt', content: 'spilled line\n'.repeat(3000) })
      const [spill] = /\/\S+grep-results\S*txt/.exec(
        await agent.call('grep', { pattern: 'spilled' }),
      )!
      assert.match(await agent.call('read', { file_path: spill, offset: 2990 }), /Line 3000/)
      const [overflow] = /(?<=full output: )\/[^\s\]]+/.exec(await agent.bash('seq 100000'))!
      assert.match(await agent.call('read', { file_path: overflow, limit: 2 }), /1: 1\n2: 2/)

      await agent.call('subagent', {
        description: 'Look',
        prompt: 'Look around',
        run_in_background: false,
      })
      await child
      assertNoHubPath(agent)

      assert.match(await agent.call('read', { file_path: onHub }), /not found/)
      assert.match(
        await agent.call('str_replace_editor', { command: 'view', path: onHub }),
        /does not exist/,
      )
      const denied = await agent.call('write', { file_path: '/home/dev/outside', content: 'x' })
      assert.match(denied, /\[sandbox: file access denied under workspace-write mode\]/)
      assert.match(await agent.bash('touch ~/outside'), /\[sandbox: file access denied/)
    },
    { workspace, env: { HUB_ONLY: '1' } },
  )
  assert.deepEqual(readdirSync(dsh.cwd), [])
  const [{ anchor }] = new Anchors(join(dsh.dshHome, 'farhand')).list()
  assert.deepEqual(readdirSync(anchor), ['AGENTS.md'])
  assert.equal(await machine.exists('/home/dev/outside'), false)
})

test('a hook that runs before the first turn is confined on the machine, and told true paths', async () => {
  await dsh.headless(() => waitFor('the hook', () => machine.exists('/srv/app/hook.txt')), {
    workspace,
    patch: withPlugin('hooks.mjs'),
  })
  const event = JSON.stringify({ transcript_path: '', cwd: '/srv/app' })
  assert.equal(await machine.read('hook.txt'), `devbox\n/srv/app\n${event}`)
  assert.equal(await machine.exists('/home/dev/by-hook'), false)
})

test('an image is read from the machine', async () => {
  const pixel =
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
  await machine.write('pixel.png', Buffer.from(pixel, 'base64'))
  const models = '[{ id: deepseek-v4-flash, inputModalities: [text, image] }]'
  await dsh.headless(
    async (agent) => {
      const read = await agent.call('read_image', { file_path: 'pixel.png' })
      assert.match(read, /\/srv\/app\/pixel.png[^]*1x1/)
    },
    { workspace, patch: `- { id: llm-deepseek, config: { models: ${models} } }\n` },
  )
})

test('a relative DSH_HOME stays where it was when dsh moves into the anchor', async () => {
  const other = await createDsh({ machines: [machine] })
  await other.headless((agent) => agent.bash('true'), {
    workspace,
    env: { DSH_HOME: relative(other.cwd, other.dshHome) },
  })
  const [{ anchor }] = new Anchors(join(other.dshHome, 'farhand')).list()
  assert.deepEqual(readdirSync(dirname(anchor)), ['app'])
})

test('a typed directory means its real one, and no hub folder becomes the project root', async () => {
  const real = '/home/dev/Odd: 100%/{{x}}'
  await dsh.headless(
    async (agent) => {
      assert.ok(agent.context.includes(`working directory is ${real}.`))
      assert.doesNotMatch(agent.context, /DOTFILES-RULE/)
      assert.equal((await agent.bash('pwd')).trim(), real)
      assert.ok(
        (await agent.call('read', { file_path: '../{{x}}/note.txt' })).includes(`${real}/note.txt`),
      )
      assertNoHubPath(agent)
    },
    { workspace: 'devbox:~/link/' },
  )
})

test('a local session is told and does the same with and without the plugin', async () => {
  const stock = await createDsh({ plugin: false })
  const plugged = await createDsh()
  const [without, withFarhand] = await Promise.all(
    [stock, plugged].map(async (hub) => {
      let seen = ''
      await hub.headless(async (agent) => {
        await agent.call('write', { file_path: 'a.txt', content: 'local' })
        await agent.call('grep', { pattern: 'local' })
        await agent.bash('cat a.txt; uname -n; echo $DSH_HOME')
        seen = JSON.stringify(agent.request)
      })
      assert.ok(existsSync(join(hub.cwd, 'a.txt')))
      return seen.replaceAll(hub.folder, '').replace(/Task [\w-]+|call-\d+/g, '')
    }),
  )
  assert.equal(withFarhand, without)
})

test('without the plugin, an anchor tells the model to stop', async () => {
  const stock = await createDsh({ plugin: false })
  const cwd = new Anchors(join(stock.dshHome, 'farhand')).create(
    { id: '0123456789ab', name: 'devbox' },
    '/srv/app',
  )
  await stock.headless(
    (agent) => assert.match(agent.context, /Stop: this is not the project[^]*"devbox"/),
    { cwd },
  )
})
