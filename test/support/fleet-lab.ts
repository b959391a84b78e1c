// A hub, relays and machines in the test network, and the steps that a user takes among them.
import assert from 'node:assert/strict'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { InviteOptions } from '../../src/fleet/invitations.ts'
import { Owner } from '../../src/owner/owner.ts'
import { callFleet } from '../../src/fleet/service.ts'
import { sshConfigPath } from '../../src/fleet/ssh-config.ts'
import { mustRun, waitFor, type Outcome, type Running } from './basics.ts'
import { createDsh, type TestDsh } from './dsh.ts'
import { Host } from './fleet-host.ts'
import { Internet, Namespace, type Nat } from './fleet-network.ts'

export type Server = Host & { address: string }
export type Machine = Host & { nat: Nat }

export class Lab {
  readonly dsh: TestDsh
  readonly hubNat: Nat
  /** `$DSH_HOME/farhand` */
  readonly home: string
  readonly #internet: Internet
  readonly #client: Owner
  #serving: Running | undefined

  static async create(): Promise<Lab> {
    const [{ internet, hubNat }, dsh] = await Promise.all([Internet.create(), createDsh()])
    const key = join(dsh.home, '.ssh/id_ed25519')
    await mustRun(['ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key])
    return new Lab(internet, hubNat, dsh)
  }

  private constructor(internet: Internet, hubNat: Nat, dsh: TestDsh) {
    this.#internet = internet
    this.hubNat = hubNat
    this.dsh = dsh
    this.home = join(dsh.dshHome, 'farhand')
    this.#client = new Owner(this.home, () => Promise.reject(new Error('No owner is running.')))
  }

  /** A fresh VPS: a public address, an sshd that lets the hub's user in as root, and cron. */
  async server(name = 'vps'): Promise<Server> {
    const network = await Namespace.create()
    const address = await this.#internet.attach(network)
    const host = await Host.start(name, network)
    const hostKey = await host.root(
      `cat >/etc/authorized_keys
      ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/test_key && cat /etc/ssh/test_key.pub
      /usr/sbin/sshd -f /dev/null -h /etc/ssh/test_key -o AuthorizedKeysFile=/etc/authorized_keys`,
      readFileSync(join(this.dsh.home, '.ssh/id_ed25519.pub'), 'utf8'),
    )
    appendFileSync(join(this.dsh.home, '.ssh/known_hosts'), `${address} ${hostKey}`)
    await pretendCronRuns(host)
    return Object.assign(host, { address })
  }

  async relay(name = 'vps'): Promise<Server> {
    const server = await this.server(name)
    await this.farhand('relay', 'add', `root@${server.address}`, '--name', name)
    return server
  }

  /** Behind a NAT of its own, with no sshd running. */
  async machine(name = 'laptop', share?: Record<string, string>): Promise<Machine> {
    const network = await Namespace.create()
    const nat = await this.#internet.putBehindNat(network)
    return Object.assign(await Host.start(name, network, share), { nat })
  }

  /** The command's stdout. A failure throws. */
  async farhand(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.dsh.farhand(args)
    assert.equal(code, 0, `farhand ${args.join(' ')}\n${stdout}${stderr}`)
    return stdout
  }

  /** Starts a command that goes on running. */
  async startFarhand(...args: string[]): Promise<{ running: Running }> {
    const running = this.dsh.run([process.execPath, await this.dsh.farhandBin(), ...args])
    const kill = () => process.kill(running.pid, 'SIGKILL')
    process.once('exit', kill)
    void running.finally(() => process.off('exit', kill))
    return { running }
  }

  /** Starts an owner process, for `call`. */
  async serve(): Promise<void> {
    const { running } = await this.startFarhand('serve')
    this.#serving = running
    await waitFor('farhand serve', () => running.stderr().includes('Serving'))
  }

  async stopServing(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    const running = this.#serving
    this.#serving = undefined
    if (running) process.kill(running.pid, signal)
    await running
  }

  /** One of Fleet's methods in the running owner, without the cost of starting a command. */
  call<Name extends Parameters<typeof callFleet>[1]>(name: Name, params: object = {}) {
    return callFleet(this.#client, name, params as never)
  }

  /** Runs a line on a machine until it shows its pairing code. */
  async request(machine: Host, line: string): Promise<{ code: string; joining: Running }> {
    const joining = machine.exec(line)
    const ended = joining.then(({ stdout, stderr }) => assert.fail(`No code:\n${stdout}${stderr}`))
    const shown = waitFor('a code', () => /Pairing code: +(\S+)/.exec(joining.stdout())?.[1])
    return { code: await Promise.race([shown, ended]), joining }
  }

  /** Invites, joins and approves. Returns what the machine printed. */
  async enrol(machine: Host, options: InviteOptions = {}): Promise<string> {
    const { lines } = await this.call('invite', options)
    const { code, joining } = await this.request(machine, lines.posix)
    await this.call('approve', { code })
    return succeeded(await joining)
  }

  /** Plain ssh, through Fleet's ssh_config. */
  ssh(...args: string[]): Running {
    return this.dsh.run(['ssh', '-F', sshConfigPath(this.home), '-o', 'BatchMode=yes', ...args])
  }

  async status(name: string) {
    const { machines } = await this.call('overview', { probe: 'all' })
    return machines.find((machine) => machine.name === name)
  }

  async waitUntilOnline(name: string): Promise<void> {
    await waitFor(`${name} to be online`, async () => (await this.status(name))?.online, 60_000)
  }
}

export function succeeded({ code, stdout, stderr }: Outcome): string {
  assert.equal(code, 0, stdout + stderr)
  return stdout
}

/** A process by cron's name, and a `crontab` that keeps a file. `runBootJobs` is the rest. */
export async function pretendCronRuns(host: Host): Promise<void> {
  await host.stub(
    'crontab',
    `table=/var/tmp/crontab.$(id -un)
    case $1 in -l) cat "$table" ;; -r) rm "$table" ;; -) cat >"$table" ;; esac`,
  )
  await host.root(`mkdir -p /etc/cron.d && cp -n /bin/sleep /var/tmp/cron
    setsid -f /var/tmp/cron infinity </dev/null >/dev/null 2>&1`)
}

export async function runBootJobs(host: Host): Promise<void> {
  await host.root(`sed -n 's/^@reboot root //p' /etc/cron.d/farhand-* 2>/dev/null | sh`)
  await host.sh(`crontab -l 2>/dev/null | sed -n 's/^@reboot //p' | sh`)
}
