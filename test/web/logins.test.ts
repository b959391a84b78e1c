// Passwords, sign-in links and places past the login. Each test goes on from the last.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine, type TestMachine } from '../support/machine.ts'
import { fileNeeds } from '../support/needs.ts'
import { SUDO_PASSWORD, WITH_PODMAN, WITH_SUDO } from '../support/places.ts'
import { visit } from '../support/web-page.ts'

const LINK = 'https://sso.example/a/1234'

fileNeeds('sudo', 'podman', 'runc')
const machines = await Promise.all([
  startMachine({ name: 'first', password: 'first secret', roundTripMs: 0 }),
  startMachine({ name: 'second', password: 'second secret', roundTripMs: 0 }),
  startMachine({ name: 'dockerhost', ...WITH_PODMAN }),
  startMachine({ name: 'devbox', ...WITH_SUDO }),
])
const [first, second, dockerhost, devbox] = machines
const dsh = await createDsh({ machines: [dockerhost, devbox] })
const { ui, page, keyboard } = await visit(dsh, machines)

function credentials(): string {
  const file = join(dsh.dshHome, '.credentials.yaml')
  return existsSync(file) ? readFileSync(file, 'utf8') : ''
}

const failures = (machine: TestMachine) => machine.sshdLog().split('Failed password').length - 1
const pasted = ({ proxy, folder }: TestMachine) =>
  `ssh -p ${proxy.port} -o UserKnownHostsFile=${folder}/known_hosts dev@127.0.0.1`

async function answer(dialog: string, secret: string): Promise<void> {
  await ui.dialog(dialog).getByRole('textbox').fill(secret)
  await keyboard.press('Enter')
}

await ui.dismissWelcome()
await ui.openMachines()

test('a password goes to its own machine, whatever has that name now', async () => {
  await ui.addMachine({ Host: pasted(first), Password: 'first secret', Name: 'buildbox' })
  await ui.onCard('buildbox', 'Connected').waitFor()
  await ui.card('buildbox').getByText(`dev@127.0.0.1:${first.proxy.port}`).waitFor()
  await ui.editMachine('buildbox', { Name: 'older' })
  assert.equal((await dsh.farhand(['add', 'buildbox', pasted(second)])).code, 0)
  await ui.click('Connect', ui.card('buildbox'))
  await ui.dialog('Password for buildbox').getByLabel('Remember').check()
  await answer('Password for buildbox', 'second secret')
  await ui.onCard('buildbox', 'Connected').waitFor()
  await waitFor('both passwords', () => /first secret[^]*second secret/.test(credentials()))
  assert.equal(failures(second), 0)
})

test('after `farhand set` moves a machine, its password is not sent to the new server', async () => {
  const reconnectAt = async ({ proxy, folder }: TestMachine) => {
    await ui.click('Disconnect', ui.card('buildbox'))
    const args = `-p ${proxy.port} -o UserKnownHostsFile=${folder}/known_hosts`
    assert.equal((await dsh.farhand(['set', 'buildbox', `sshArgs=${args}`])).code, 0)
    await ui.card('buildbox').getByText(`dev@127.0.0.1:${proxy.port}`).waitFor()
    await ui.click('Connect', ui.card('buildbox'))
  }
  await reconnectAt(first)
  await answer('Password for buildbox', 'first secret')
  await ui.onCard('buildbox', 'Connected').waitFor()
  assert.equal(failures(first), 0)
  await reconnectAt(second)
  await ui.onCard('buildbox', 'Connected').waitFor()
})

test('a refused password is forgotten, and the next question waits to be clicked', async () => {
  await first.sh('echo dev:changed | chpasswd', { root: true })
  await ui.click('Try a command', ui.card('buildbox'))
  const typing = ui.box('Command to run on buildbox')
  await typing.fill('half a wo')
  first.proxy.cut()
  await page.getByText('older is waiting for a password.').waitFor()
  await keyboard.insertText('rd')
  assert.equal(await typing.inputValue(), 'half a word')
  await waitFor('the old password to go', () => !credentials().includes('first secret'))

  await ui.click('Answer')
  await ui.dialog('Password for older').getByText('That was not accepted').waitFor()
  await answer('Password for older', 'changed')
  await ui.onCard('older', 'Connected').waitFor()
  await waitFor('the new password', () => credentials().includes('changed'))
  assert.equal(failures(first), 1)
})

test('a change of address does not keep the password, and says so', async () => {
  await ui.click('Edit', ui.card('older'))
  await page.getByPlaceholder('Leave blank to keep it').waitFor()
  await ui.fill({
    Port: `${first.port}`,
    'Other ssh options': `-o UserKnownHostsFile=${dsh.tmp}/hosts -o StrictHostKeyChecking=accept-new`,
  })
  await page.getByText('The saved password was for the old address').waitFor()
  assert.equal(await page.getByPlaceholder('Leave blank to keep it').count(), 0)
  await ui.click('Save')
  await waitFor('the password to go', () => !credentials().includes('changed'))
})

test('a saved password that a test sees refused goes, though the form is cancelled', async () => {
  await ui.editMachine('older', { Password: 'mistyped' })
  await ui.click('Edit', ui.card('older'))
  await ui.click('Test connection')
  await ui.click('Cancel', ui.dialog('Password for older'))
  await page.getByText('older did not accept the password').waitFor()
  await ui.click('Cancel')
  assert.doesNotMatch(credentials(), /mistyped/)
})

test('removing a machine that is out of reach asks for nothing, and says what runs on', async () => {
  await ui.tryCommand('buildbox', 'touch began; sleep 300')
  await waitFor('the command', () => second.exists('/home/dev/began'))
  await ui.click('Edit', ui.card('buildbox'))
  await page.getByLabel('Forget the saved').check()
  await ui.click('Save')
  await ui.click('Disconnect', ui.card('buildbox'))
  await ui.onCard('buildbox', 'Not connected').waitFor()
  const refusal = await dsh.farhand(['remove', 'buildbox'])
  assert.match(refusal.stderr, /buildbox is not connected, so dsh's commands there \(1\).*--force/)
  assert.equal(refusal.code, 1)
  await ui.click('Remove', ui.card('buildbox'))
  await ui.dialog('Remove buildbox?').getByText('running commands (1) may not be stopped').waitFor()
  let asked = 0
  page.on('response', async (response) => {
    const text = await response.text().catch(() => '')
    if (text.includes('"kind":"password"')) asked++
  })
  await ui.click('Remove', ui.dialog('Remove buildbox?'))
  await page.getByText('buildbox was removed, but its commands (1) could not be reached').waitFor()
  assert.equal(asked, 0)
  await ui.click('Close', page.getByRole('alert'))
})

test('with a saved password, removing a disconnected machine still ends its commands', async () => {
  const sleeps = () => first.processes().some(({ command }) => command.includes('sleep 301'))
  await ui.editMachine('older', { Password: 'changed' })
  await ui.tryCommand('older', 'sleep 301')
  await waitFor('the command', sleeps)
  await ui.click('Disconnect', ui.card('older'))
  await ui.click('Remove', ui.card('older'))
  await ui.click('Remove', ui.dialog('Remove older?'))
  await waitFor('the password to go', () => !credentials().includes('changed'))
  await waitFor('the command to end', () => !sleeps())
})

test('a tested host offers its running containers', async () => {
  await ui.click('Add machine')
  await ui.fill({ Host: 'dockerhost' })
  await ui.click('Test connection')
  await ui.click('app', page.getByRole('group', { name: 'running container' }))
  await ui.click('Test connection')
  await ui.click('Save')
  await ui.card('app').getByText('dockerhost → podman exec -i app').waitFor()
  await ui.tryCommand('app', 'cat /run/.containerenv && echo inside')
  await ui.card('app').getByRole('log').getByText('inside').waitFor()
})

test('a pasted command leads to another account, and its sudo password can be remembered', async () => {
  await ui.click('Add machine')
  await ui.fill({ Host: 'ssh -t devbox sudo -i', Name: 'admin' })
  await keyboard.press('Enter')
  await ui.dialog('sudo password on admin').getByLabel('Remember').check()
  await answer('sudo password on admin', SUDO_PASSWORD)
  await page.getByText('Logged in as root').waitFor()
  assert.match(await ui.box('After logging in, enter').inputValue(), /^sudo /)
  await ui.click('Save')
  await ui.onCard('admin', 'Connected').waitFor()
})

test('a sign-in link shows for as long as the login waits for it', async () => {
  const signedIn = join(dsh.tmp, 'signed-in')
  const wait = `echo Open ${LINK}. >&2; until [ -e ${signedIn} ]; do sleep 0.1; done`
  const proxy = `sh -c '${wait}; exec ssh -W 127.0.0.1:${devbox.port} devbox'`
  await ui.click('Add machine')
  await page.getByText('Advanced', { exact: true }).click()
  await ui.fill({ Host: 'devbox', 'Other ssh options': `-o "ProxyCommand=${proxy}"` })
  await keyboard.press('Enter')
  const link = ui.dialog('Sign in to devbox').getByRole('link')
  assert.equal(await link.getAttribute('href'), LINK)
  writeFileSync(signedIn, '')
  await link.waitFor({ state: 'detached' })
  await page.getByText('The connection works').waitFor()
  assert.deepEqual(ui.errors, [])
})
