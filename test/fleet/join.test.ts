// The join script on machines as people really have them.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { recordsFile } from '../../src/fleet/records.ts'
import { waitFor } from '../support/basics.ts'
import { Lab, succeeded } from '../support/fleet-lab.ts'
import { isolateThisScript } from '../support/fleet-network.ts'

isolateThisScript()
const lab = await Lab.create()
const vps = await lab.relay()
await lab.serve()
after(() => lab.stopServing())

const LEAVE = '~/.farhand-fleet/*/leave'
const FILES = 'find ~ /etc/systemd /tmp | sort'
const SYSTEMCTL = `case "$*" in *enable\\ --now*)
  start=$(sed -n 's/^ExecStart=//p' /etc/systemd/system/farhand-* ~/.config/systemd/user/*)
  setsid -f sh -c "exec $start" </dev/null >/dev/null 2>&1
esac`
const LOGINCTL = `case "$*" in
  *enable-linger*) touch /tmp/linger ;;
  *disable-linger*) rm /tmp/linger ;;
  *) [ -f /tmp/linger ] && echo Linger=yes ;;
esac`
const RED_HAT_SSHD = `[ "$1" != -t ] || echo "WARNING: 'UsePAM no' is not supported in RHEL" >&2
exec /usr/sbin/sshd "$@"`
const line = async (options: object = {}) => (await lab.call('invite', options)).lines.posix
const names = async () => (await lab.call('overview')).machines.map(({ name }) => name)

test('a download that is cut anywhere does nothing, and fails', async () => {
  const machine = await lab.machine()
  const { id, lines } = await lab.call('invite')
  await machine.sh(lines.posix.replace('| bash', '>/var/tmp/join'))
  const before = await machine.sh(FILES)
  // curl adds its last line to whatever part arrived.
  const ran = await machine.sh(`last=$(tail -n 1 /var/tmp/join)
    size=$(($(wc -c </var/tmp/join) - \${#last} - 1))
    for cut in $(seq 1 97 $((size - 3))) $(seq $((size - 30)) $((size - 2))); do
      { head -c "$cut" /var/tmp/join; printf '\\n%s' "$last"; } | bash -x 2>&1 | grep '^+'
      [ "\${PIPESTATUS[1]}" != 0 ] || echo "succeeded at $cut"
    done`)
  assert.equal(ran, '')
  assert.equal(await machine.sh(FILES), before)
  await lab.call('deny', { id })
})

test('a system that cannot join says why, and leaves the invitation unspent', async () => {
  const machine = await lab.machine('old')
  const { id, lines } = await lab.call('invite')
  const before = await machine.sh(FILES)
  for (const [program, stub, reason] of [
    ['curl', '[ "$1" != -V ] || exec echo curl 7.29.0', /needs curl 7\.44/],
    ['ssh', 'case "$*" in *=curve25519-sha256\\ *) exit 255 ;; esac', /needs OpenSSH 7\.4/],
    // As SELinux does to one in sshd_t.
    ['sshd', 'case "$*" in *-p\\ *) echo Cannot bind >&2; exit 255 ;; esac', /Cannot bind/],
  ] as const) {
    await machine.stub(
      program,
      `${stub}\nPATH=/usr/bin:/usr/sbin; exec $(command -v ${program}) "$@"`,
    )
    const { code, stderr } = await machine.exec(lines.posix)
    assert.deepEqual([code, reason.test(stderr)], [1, true], stderr)
    await machine.root(`rm /usr/local/bin/${program}`)
  }
  assert.equal(await machine.sh(FILES), before)
  assert.equal(await lab.call('deny', { id }), 'cancelled')
})

test('a missing sshd gets the install command, and the same line works afterwards', async () => {
  const machine = await lab.machine('bare')
  const invitation = await line({ preApproved: true })
  await machine.root('mv /usr/sbin/sshd /usr/sbin/away')
  const { code, stderr } = await machine.exec(invitation)
  assert.deepEqual([code, /sudo apt-get install openssh-server/.test(stderr)], [1, true])
  await machine.root('mv /usr/sbin/away /usr/sbin/sshd')
  const printed = succeeded(await machine.exec(invitation))
  assert.doesNotMatch(printed, /Pairing code/)
  assert.match(printed, /Joined as fleet-bare.*\nIt will NOT start at boot/)
  assert.equal(succeeded(await lab.ssh('-tt', 'fleet-bare', 'tty')).slice(0, 9), '/dev/pts/')
  await machine.sh(LEAVE)
  assert.equal((await lab.status('fleet-bare'))?.online, false)
})

test('a denied machine is told so, and keeps nothing', async () => {
  const machine = await lab.machine()
  const before = await machine.sh(FILES)
  const { id, lines } = await lab.call('invite')
  const { joining } = await lab.request(machine, lines.posix)
  await lab.call('deny', { id })
  assert.match((await joining).stderr, /was denied/)
  assert.equal(await machine.sh(FILES), before)
})

test('cloud-init: root with a locked password and no HOME, under systemd and SELinux', async () => {
  const machine = await lab.machine('cloud')
  await machine.root("usermod --password '!' root")
  await machine.stub('systemctl', SYSTEMCTL)
  await machine.stub('sshd', RED_HAT_SSHD)
  await machine.stub('selinuxenabled', 'true')
  const before = await machine.root(FILES)
  const printed = await machine.root(`unset HOME; ${await line({ preApproved: true, name: 'CI' })}`)
  assert.match(printed, /Joined as fleet-CI.*\nIt starts at boot \(systemd\)/)
  assert.equal(succeeded(await lab.ssh('fleet-ci', 'whoami')), 'root\n')
  assert.match(
    await machine.root('cat /etc/systemd/system/farhand-*'),
    /^SELinuxContext=.*:unconfined_t:/m,
  )
  // As stopping Debian's own sshd does.
  await machine.root('rmdir /run/sshd')
  await waitFor('a login', async () => (await lab.ssh('fleet-ci', 'true')).code === 0)
  assert.equal(await machine.root('systemd-analyze verify /etc/systemd/system/farhand-* 2>&1'), '')
  await machine.root(LEAVE)
  assert.equal(await machine.root(FILES), before)
  await waitFor('no process', () => machine.processes().length === 0)
})

test('a user’s service is said to start at boot only once linger has taken', async () => {
  const machine = await lab.machine('desk')
  await machine.stub('systemctl', SYSTEMCTL)
  await machine.stub('loginctl', 'echo Linger=no')
  const before = await machine.sh(FILES)
  assert.match(await lab.enrol(machine), /only while dev is logged in, and will NOT start at boot/)

  await machine.stub('loginctl', LOGINCTL)
  await machine.root('hostname renamed')
  const again = await machine.sh(await line())
  assert.match(again, /keeps its identity[^]*Joined as fleet-desk.*\nIt starts at boot \(systemd\)/)
  assert(!(await names()).includes('fleet-renamed'))
  assert.equal(machine.processes().filter(({ command }) => / -M -N /.test(command)).length, 1)

  // From a session on the very tunnel that it ends.
  await lab.ssh('fleet-desk', LEAVE)
  await waitFor('no trace', async () => (await machine.sh(FILES)) === before)
  await waitFor('no process', () => machine.processes().length === 0)
})

test('joining again over its own tunnel, in a terminal, brings the machine back', async () => {
  const machine = await lab.machine('remote')
  await lab.enrol(machine)
  const { id, lines } = await lab.call('invite')
  assert.equal((await lab.ssh('-tt', 'fleet-remote', lines.posix)).code, 255)
  await waitFor('the join to end', async () => {
    return (await lab.call('watchInvite', { id, since: 'none' })).state === 'joined'
  })
  assert.equal(succeeded(await lab.ssh('fleet-remote', 'hostname')), 'remote\n')

  // After a reboot, the numbers in its pid files can be those of the new supervisor itself.
  await machine.reboot()
  await machine.sh(`cd .farhand-fleet/* && setsid -f sh -c '
    echo $$ | tee supervisor.pid >tunnel.pid; exec sh "$PWD/machine.sh" run' >/dev/null 2>&1`)
  await lab.waitUntilOnline('fleet-remote')
  await machine.sh(LEAVE)
})

test('a join outlasts a hub that stops while it waits for the first contact', async () => {
  const machine = await lab.machine('slow')
  // The tunnel is held back until the hub has been restarted.
  await machine.stub(
    'ssh',
    `case "$*" in *-M*) until [ -f /tmp/go ]; do sleep 0.1; done ;; esac; exec /usr/bin/ssh "$@"`,
  )
  const joining = machine.exec(await line({ preApproved: true }))
  await waitFor('its last call', () =>
    machine.processes().some(({ command }) => / -M -N /.test(command)),
  )
  await waitFor('the hub to have it', async () =>
    /bytes_sent:\d{3}/.test(await machine.sh("ss -Htin state established 'dport = 8443'")),
  )
  await lab.stopServing()
  await machine.sh('touch /tmp/go')
  await lab.serve()
  assert.match(succeeded(await joining), /Joined as fleet-slow/)
  await machine.sh(LEAVE)
})

test('linger stays for as long as the tunnel to another hub needs it', async () => {
  const machine = await lab.machine('shared')
  await machine.stub('systemctl', SYSTEMCTL)
  await machine.stub('loginctl', LOGINCTL)
  await lab.enrol(machine)
  await machine.sh(`cd .farhand-fleet && first=$(ls) && mkdir other &&
    cp "$first"/{*.sh,settings} other && "$first/leave" && [ -f /tmp/linger ] &&
    sh other/machine.sh leave && [ ! -f /tmp/linger ]`)
})

test('a stand-in for macOS: launchd, no `sshd -i`, shasum, no setsid, and a space in the home', async () => {
  const machine = await lab.machine('mac')
  await machine.stub('uname', '[ "$1" = -s ] && echo Darwin || exec /usr/bin/uname "$@"')
  await machine.stub('sw_vers', 'echo 15.1')
  await machine.stub('sshd', '[ "$1" != -i ] && exec /usr/sbin/sshd "$@"')
  await machine.stub('launchctl', 'echo "$*" >>/var/tmp/launchctl; exit 125')
  await machine.root('usermod --move-home --home "/home/A Person" dev; mkdir /home/dev')
  await machine.root('rm /usr/bin/sha256sum /usr/bin/setsid')
  const home = 'export HOME="/home/A Person"; '
  const { code, joining } = await lab.request(machine, home + (await line()))
  await lab.call('approve', { code })
  assert.match(
    succeeded(await joining),
    /logs in at the screen \(launchd\), NOT at boot[^]*Full Disk Access/,
  )
  assert.match((await lab.status('fleet-mac'))!.os, /^macOS 15\.1/)
  const plist = await machine.sh(`${home} cat ~/Library/LaunchAgents/*`)
  assert.match(plist, /<string>\/home\/A Person\/\.farhand-fleet\/\w+\/machine\.sh<\/string>/)
  assert.equal(await machine.sh(`${home} ${LEAVE} >/dev/null; ls ~/Library/LaunchAgents`), '')
  assert.match(await machine.sh('cat /var/tmp/launchctl'), /^bootstrap gui\/\d+ .*\nbootout gui\//)
})

test('a copied identity is flagged', async () => {
  const [original, copy] = await Promise.all([lab.machine('twin'), lab.machine('twin')])
  await lab.enrol(original)
  assert.equal((await lab.status('fleet-twin'))?.duplicate, false)
  const state = await original.sh('tar -c --exclude control .farhand-fleet | base64')
  await copy.sh('base64 -d | tar -x && sh .farhand-fleet/*/machine.sh start', { input: state })
  await waitFor('the flag', async () => (await lab.status('fleet-twin'))?.duplicate)
  await Promise.all([original.sh(LEAVE), copy.sh(LEAVE)])
})

test('machines spread over relays, and pass over one that is down', async () => {
  const second = await lab.relay('second')
  await lab.farhand('relay', 'add', `root@${second.address}`, '--short-url', 'join.example.com/')
  const { relay, lines } = await lab.call('invite')
  assert.equal(relay, 'second')
  assert.match(
    lines.short!,
    /^curl -fsS -w '.*' https:\/\/join\.example\.com\/[\w-]{22}\/join \| bash$/,
  )
  const far = await lab.machine('far')
  await lab.enrol(far)
  assert.equal((await lab.status('fleet-far'))?.relay, 'second')

  // Joining again through the other relay, with an owner that has yet to hear from this one.
  await lab.stopServing()
  await recordsFile(lab.home).update((records) => void (records.invites = []))
  await lab.serve()
  const again = far.exec(await line({ relay: vps.name }))
  await waitFor('the join', () => again.stdout().includes('Joined as fleet-far'))
  await again

  await second.reboot()
  assert.equal((await lab.status('fleet-far'))?.online, false)
  assert.equal((await lab.call('invite')).relay, vps.name)
})
