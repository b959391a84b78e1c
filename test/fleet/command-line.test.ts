// Fleet from a terminal alone: no dsh web, so each command is the owner in its turn.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { quote, tempFolder, waitFor } from '../support/basics.ts'
import { Lab, pretendCronRuns, runBootJobs, succeeded } from '../support/fleet-lab.ts'
import { isolateThisScript } from '../support/fleet-network.ts'
import { fileNeeds } from '../support/needs.ts'

fileNeeds('sudo')
isolateThisScript()
const lab = await Lab.create()
const [vps, laptop] = await Promise.all([lab.server(), lab.machine('Laptop.example')])
const login = `root@${vps.address}`
const json = async (...args: string[]) => JSON.parse(await lab.farhand(...args, '--json'))
const relayFiles = () =>
  vps.root(`find /etc /var/lib -path '*farhand*' -o -path '/etc/ssh/*' -type f -exec cksum {} +
    find /etc /var/lib /tmp -path '*farhand*' -o -path '/tmp/*' | sort; cut -d: -f1 /etc/passwd /etc/group`)
const untouched = await relayFiles()

test('inviting before there is a relay names the next step', async () => {
  const { code, stderr } = await lab.dsh.farhand(['invite'])
  assert.equal(code, 1)
  assert.match(stderr, /farhand relay add/)
})

test('a dry run tells what it would do, and changes nothing', async () => {
  assert.match(await lab.farhand('relay', 'add', login, '--dry-run'), /would run: useradd/)
  assert.equal(await relayFiles(), untouched)
  assert.deepEqual(await json('relay', 'list'), [])
})

test('a port that is taken is refused before anything changes', async () => {
  const { stderr } = await lab.dsh.farhand(['relay', 'add', login, '--port', '22'])
  assert.match(stderr, /port 22 is in use/)
  assert.equal(await relayFiles(), untouched)
})

test('a server whose OpenSSH is too old is refused before anything changes', async () => {
  await vps.stub('sshd', 'echo "command-line: line 0: Bad configuration option: PermitListen" >&2')
  const { stderr } = await lab.dsh.farhand(['relay', 'add', login])
  await vps.root('rm /usr/local/bin/sshd')
  assert.match(stderr, /needs OpenSSH 7\.8 or later/)
  assert.equal(await relayFiles(), untouched)
})

test('adding a relay twice leaves one, with the same sshd and key', async () => {
  const identity = () => vps.root('cat /run/farhand-relay.pid /etc/farhand-relay/host_key.pub')
  assert.deepEqual((await json('relay', 'add', login, '--name', 'VPS')).warnings, [])
  const first = await identity()
  await lab.farhand('relay', 'add', login)
  assert.equal(await identity(), first)
  assert.match(await lab.farhand('relay', 'list'), /^NAME.*\nvps +10\.77\S+:2222 +0 +online\n$/)
})

test('a request outlives the killed command that invited it, and another approves it', async () => {
  await pretendCronRuns(laptop)
  await laptop.sh(`printf '0 3 * * * backup caf\\351\\n' | crontab -`)
  const { running } = await lab.startFarhand('invite')
  const line = await waitFor('the line', () => running.stdout().trim())
  assert.match(line, /^curl .* https:\/\/\S+\/[\w-]{22}\/join \| bash$/)
  const { code, joining } = await lab.request(laptop, `export LC_ALL=C.UTF-8; ${line}`)
  assert.match(await lab.farhand('list'), /dev@Laptop\.example asks to join/)

  const token = /\/([\w-]{22})\/join/.exec(line)![1]!
  assert(
    !laptop.processes().some(({ command }) => command.includes(token) && !command.includes(line)),
  )
  assert.equal((await lab.dsh.run(['grep', '-rFe', token, lab.home])).code, 1)

  process.kill(running.pid, 'SIGKILL')
  await running
  const approved = await json('approve', code.toLowerCase().replace('-', ' '))
  assert.deepEqual([approved.name, approved.online], ['fleet-laptop', true])
  assert.match(succeeded(await joining), /Joined as fleet-laptop.*\nIt starts at boot \(cron\)/)
})

test('no process stays on the hub, and its state is private', async () => {
  await waitFor('the hub to be quiet', () => lab.dsh.processes().length === 0)
  const secret = readdirSync(lab.home, { recursive: true, encoding: 'utf8' })
  for (const path of secret.filter((name) => !name.endsWith('.pub'))) {
    assert.equal(statSync(join(lab.home, path)).mode & 0o077, 0, path)
  }
})

test('plain ssh, scp and rsync work once the user opts in, and follow a rename', async () => {
  const config = join(lab.dsh.home, '.ssh/config')
  const before = readFileSync(config, 'utf8')
  await lab.farhand('ssh-config', 'on')
  await lab.farhand('ssh-config', 'on')
  await lab.farhand('rename', 'fleet-laptop', 'den')
  writeFileSync(join(lab.dsh.cwd, 'note'), 'hello\n')
  const script = `scp -F ${quote(config)} note fleet-den:one && rsync note fleet-den:two &&
    ssh fleet-den 'cat one two; umask; rm one two'`
  assert.equal(succeeded(await lab.dsh.run(['sh', '-c', script])), 'hello\nhello\n0022\n')
  await lab.farhand('ssh-config', 'off')
  assert.equal(readFileSync(config, 'utf8'), before)
})

test('the relay and the machine come back from a reboot with nobody on the hub', async () => {
  await Promise.all([vps.reboot(), laptop.reboot()])
  await runBootJobs(vps)
  await runBootJobs(laptop)
  await waitFor('a login', async () => (await lab.ssh('fleet-den', 'true')).code === 0)
  assert.match(await lab.farhand('list'), /fleet-den .*online/)
  await vps.root(
    '/usr/sbin/sshd -f /dev/null -h /etc/ssh/test_key -o AuthorizedKeysFile=/etc/authorized_keys',
  )
})

test('a relay that is in use is neither removed nor moved', async () => {
  assert.match((await lab.dsh.farhand(['relay', 'remove', 'vps'])).stderr, /fleet-den still uses/)
  const moved = await lab.dsh.farhand(['relay', 'add', login, '--port', '2200'])
  assert.match(moved.stderr, /cannot move/)
})

test('revoke ends a live session, and the audit log tells the story', async () => {
  const session = lab.ssh('fleet-den', 'echo up; exec sleep 60')
  await waitFor('the session', () => session.stdout())
  assert.deepEqual(await json('revoke', 'den'), { name: 'fleet-den', confirmed: true })
  assert.equal((await session).code, 255)
  assert.deepEqual(readdirSync(join(lab.home, 'fleet/keys')), ['relays', 'relays.pub'])
  const events = (await json('audit')).map(({ event }: { event: string }) => event).join(' ')
  assert.match(events, /invited requested approved joined renamed revoked revoke-confirmed$/)
})

test('leave and relay remove take away every trace', async () => {
  await laptop.sh('LC_ALL=C.UTF-8 ~/.farhand-fleet/*/leave')
  assert.equal(
    await laptop.sh('ls -A | grep -v -e bash -e profile; crontab -l | cat -v'),
    '0 3 * * * backup cafM-i\n',
  )
  await waitFor('its processes', () =>
    laptop.processes().every(({ command }) => command === 'sleep 60'),
  )
  await lab.farhand('relay', 'remove', 'vps')
  assert.equal(await relayFiles(), untouched)
  assert(!vps.processes().some(({ command }) => command.includes('farhand')))
})

test('a user who may run sudo sets a relay up, and nobody else does', async () => {
  const asUser = ['relay', 'add', `dev@${vps.address}`]
  assert.equal((await lab.dsh.farhand(asUser)).code, 1)
  assert.equal(await relayFiles(), untouched)
  await vps.root(`echo 'dev ALL=(ALL) NOPASSWD: ALL' >>/etc/sudoers`)
  const { relay } = await json(...asUser)
  assert.match(await lab.farhand('relay', 'list'), / online\n$/)
  await lab.farhand('relay', 'remove', relay.name)
})

test('under systemd the relay gets a valid unit, and serves only the hub that set it up', async () => {
  await vps.root('mkdir -p /run/systemd/system')
  await vps.stub(
    'systemctl',
    `echo "$*" >>/var/tmp/calls
    start=$(sed -n 's/^ExecStart=//p' /etc/systemd/system/farhand-relay.service)
    [ "$1" != start ] || setsid -f sh -c "exec $start" </dev/null >/dev/null 2>&1`,
  )
  assert.deepEqual((await json('relay', 'add', login)).warnings, [])
  assert.match(await vps.root('cat /var/tmp/calls'), /enable farhand-relay/)
  assert.equal(await vps.root('systemd-analyze verify /etc/systemd/system/farhand-* 2>&1'), '')

  const otherHub = { env: { DSH_HOME: tempFolder() } }
  const refused = await lab.dsh.farhand(['relay', 'add', login], otherHub)
  assert.match(refused.stderr, /serves another hub/)
  succeeded(await lab.dsh.farhand(['relay', 'add', login, '--replace'], otherHub))
  assert.match(await lab.farhand('relay', 'list'), /Permission denied/)
  const { name } = (await json('relay', 'list'))[0]
  assert.match((await lab.dsh.farhand(['relay', 'remove', name])).stderr, /serves another hub/)
  await lab.farhand('relay', 'remove', name, '--forget')
})
