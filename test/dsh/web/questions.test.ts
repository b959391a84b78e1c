import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { askerWith, BrowserQuestions } from '../../../src/dsh/web/questions.ts'
import { memoryKeyring, savedKeyring } from '../../../src/dsh/web/secrets.ts'
import { promptKind } from '../../../src/ssh/interview.ts'

const fixture = (version: number) =>
  readFileSync(new URL(`../../fixtures/saved-secrets-v${version}.json`, import.meta.url), 'utf8')
const STORED = fixture(1)

const BOX = ['box', '22', 'me', '']

function storing(value: string, firstPlace = async () => BOX) {
  const set = async (_name: string, changed: string) => void (value = changed)
  const credentials = { resolve: async () => ({ value }), set, unset: assert.fail }
  return savedKeyring(credentials, 'id', firstPlace)
}

async function ask(keyring, prompt: string, options = {}) {
  const { remember = false, verdict = 'accepted', place = BOX, kind = promptKind(prompt) } = options
  const asker = askerWith(
    () => keyring,
    async () => ({ text: 'typed', remember }),
    assert.ifError,
  )
  const question = { machine: 'box', kind, prompt, place, attempt: 1 }
  const judged = { ...question, machineId: 'id', verdict: Promise.resolve(verdict) }
  const answer = await asker(judged, new AbortController().signal)
  await setImmediate()
  return answer
}

for (const version of [1, 2]) {
  test(`secrets stored in version ${version} answer their own prompts`, async () => {
    const keyring = storing(fixture(version))
    assert.equal(await ask(keyring, "me@box's password: "), 'example password')
    assert.equal(await ask(keyring, '(me@Box) Password: '), 'example password')
    assert.equal(
      await ask(keyring, "Enter passphrase for key '/home/me/.ssh/id_ed25519': "),
      'example passphrase',
    )
  })
}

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

test('a password from version 1 stays with the place where it was first read', async () => {
  let place = BOX
  const keyring = storing(STORED, async () => place)
  await keyring.read()
  place = ['box', '2222', 'me', '']
  assert.equal(await ask(keyring, "me@box's password: ", { place }), 'typed')
  assert.equal(await ask(keyring, "me@box's password: "), 'example password')
})

test('of version 1, a machine that has moved keeps only its passphrases', async () => {
  assert.deepEqual(await storing(STORED, async () => undefined).read(), {
    'passphrase /home/me/.ssh/id_ed25519': 'example passphrase',
  })
})

test("sudo's password is kept apart for each place", async () => {
  const keyring = memoryKeyring({})
  for (const place of [BOX, ['other', '22', 'me', '']])
    await ask(keyring, '[sudo] password for me: ', { kind: 'sudo', place, remember: true })
  assert.equal(Object.keys(await keyring.read()).length, 2)
})

test('a secret is saved once it is accepted, and forgotten once it is refused', async () => {
  const keyring = memoryKeyring({})
  const prompt = "Al B@corp.example@box's password: "
  for (const verdict of ['refused', 'unknown'])
    await ask(keyring, prompt, { remember: true, verdict })
  await ask(keyring, prompt, { remember: false })
  assert.deepEqual(await keyring.read(), {})
  await ask(keyring, prompt, { remember: true })
  await ask(keyring, prompt, { verdict: 'unknown' })
  assert.deepEqual(await keyring.read(), {
    'password Al B@corp.example@box at ["box","22","me",""]': 'typed',
  })
  await ask(keyring, prompt, { verdict: 'refused' })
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
    /: Cannot read FARHAND_SECRETS_ID(?!.*hunter2)/,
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
