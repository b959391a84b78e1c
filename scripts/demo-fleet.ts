// Fleet from start to finish, with the hub and a laptop each behind a NAT. It changes nothing on
// this computer: every host is a set of namespaces. Only the model is scripted.
import assert from 'node:assert/strict'
import { waitFor } from '../test/support/basics.ts'
import { launchBrowser } from '../test/support/browser.ts'
import { Lab, pretendCronRuns, succeeded } from '../test/support/fleet-lab.ts'
import { isolateThisScript } from '../test/support/fleet-network.ts'

const heading = (text: string): void => console.log(`\n== ${text}`)
const show = (text: string): void => console.log(text.trimEnd().replace(/^/gm, '   '))

isolateThisScript()
const lab = await Lab.create()

async function farhand(...args: string[]): Promise<string> {
  console.log(`hub$ farhand ${args.join(' ')}`)
  const output = await lab.farhand(...args)
  show(output)
  return output
}

heading('Starting a fresh server, a laptop, and dsh web on the hub')
const [vps, laptop, web, browser] = await Promise.all([
  lab.server(),
  lab.machine('laptop'),
  lab.dsh.web(),
  launchBrowser(),
])
await pretendCronRuns(laptop)

heading('The server becomes a relay')
await farhand('relay', 'add', `root@${vps.address}`, '--name', 'vps')

heading('An unprivileged user runs the invitation, as printed')
const line = (await farhand('invite')).trim()
console.log('laptop$ (that line)')
const { code, joining } = await lab.request(laptop, line)

heading(`Chromium opens /fleet and types the laptop's code, ${code}`)
const page = await browser.newPage({ locale: 'en-US' })
await page.goto(`${web.url}/fleet`)
await page.getByLabel('Pairing code').fill(code)
await page.getByRole('button', { name: 'Approve' }).click()
console.log('The laptop has printed:')
show(succeeded(await joining))
await farhand('list')

heading('A headless prompt with FARHAND_WORKSPACE=fleet-laptop:/home/dev')
await lab.dsh.headless(
  async (agent) => {
    await agent.call('write', { file_path: 'hello.sh', content: 'echo "Hello from $(hostname)"\n' })
    console.log('The agent wrote hello.sh and ran it:')
    show(await agent.bash('sh hello.sh'))
  },
  { workspace: 'fleet-laptop:/home/dev' },
)
assert.match(await laptop.sh('cat hello.sh'), /Hello/)

heading("The laptop's router silently loses the tunnel")
await laptop.nat.forgetConnections()
const droppedAt = Date.now()
await farhand('list')
await lab.waitUntilOnline('fleet-laptop')
console.log(`Back by itself after ${Math.round((Date.now() - droppedAt) / 1000)} s.`)
await farhand('list')

heading('Revoke, while a session is open')
const session = lab.ssh('fleet-laptop', 'echo up; exec sleep 60')
await waitFor('the session', () => session.stdout())
await farhand('revoke', 'fleet-laptop')
assert.equal((await session).code, 255)
console.log('The session has ended.\nlaptop$ ~/.farhand-fleet/*/leave')
show(await laptop.sh('~/.farhand-fleet/*/leave'))
await farhand('audit')

await Promise.all([browser.close(), web.stop()])
