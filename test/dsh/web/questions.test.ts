import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { askerWith, BrowserQuestions } from '../../../src/dsh/web/questions.ts'
import { memoryKeyring, savedKeyring } from '../../../src/dsh/web/secrets.ts'
import { promptKind } from '../../../src/ssh/interview.ts'

const STORED = readFileSync(
  new URL('../../fixtures/saved-secrets-v1.json', import.meta.url),
  'utf8',
)

const storing = (value: string) =>
  savedKeyring({ resolve: async () => ({ value }), set: assert.fail, unset: assert.fail }, 'id')

function ask(keyring, prompt: string, { attempt = 1, remember = false } = {}) {
  const asker = askerWith(
    () => keyring,
    async () => ({ text: 'typed', remember }),
  )
  const question = { machine: 'box', kind: promptKind(prompt), prompt, attempt }
  return asker(question, new AbortController().signal)
}

test('secrets stored in version 1 answer their own prompts', async () => {
  const keyring = storing(STORED)
  assert.equal(await ask(keyring, "me@box's password: "), 'example password')
  assert.equal(await ask(keyring, '(me@Box) Password: '), 'example password')
  assert.equal(
    await ask(keyring, "Enter passphrase for key '/home/me/.ssh/id_ed25519': "),
    'example passphrase',
  )
})

test('a saved secret goes to no other host, user or question', async () => {
  for (const prompt of [
    "me@bastion's password: ",
    "root@box's password: ",
    "(me@bastion) me@box's password: ",
    "(me@box) Enter passphrase for key '/home/me/.ssh/id_ed25519': ",
    '(me@box) Verification code: ',
    '(me@box) New password: ',
    'Password: ',
  ]) {
    assert.equal(await ask(storing(STORED), prompt), 'typed', prompt)
  }
})

test('a refused secret is replaced or forgotten, as the person says', async () => {
  const keyring = memoryKeyring({ 'password me@box': 'old' })
  await ask(keyring, "me@box's password: ", { attempt: 2, remember: true })
  assert.deepEqual(await keyring.read(), { 'password me@box': 'typed' })
  await ask(keyring, "me@box's password: ", { attempt: 2 })
  assert.deepEqual(await keyring.read(), {})
})

test('a one-time code is never saved', async () => {
  const keyring = memoryKeyring({})
  await ask(keyring, '(me@box) Verification code: ', { remember: true })
  assert.deepEqual(await keyring.read(), {})
})

test('damaged secrets are reported without being quoted', async () => {
  await assert.rejects(
    storing('{"secrets": hunter2').read(),
    /^Error: Cannot read FARHAND_SECRETS_ID(?!.*hunter2)/,
  )
})

test('a question leaves the page when ssh stops waiting', async () => {
  const questions = new BrowserQuestions(() => {})
  const ssh = new AbortController()
  const question = { machine: 'box', kind: 'code', prompt: 'Code: ', attempt: 1 } as const
  const reply = questions.ask({ ...question, canSave: false, wasSaved: false }, ssh.signal)
  assert.equal(questions.list().length, 1)
  ssh.abort()
  assert.equal(await reply, undefined)
  assert.deepEqual(questions.list(), [])
})
