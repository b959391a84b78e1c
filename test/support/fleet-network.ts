// A small internet in network namespaces. Nothing in it has a route to a real network.
//
//   this process (the hub) ── NAT ──┐
//   a machine ─────────────── NAT ──┼── bridge 10.77.0.0/24 ── relays
import { spawn, spawnSync, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { readlinkSync } from 'node:fs'
import { mustRun } from './basics.ts'
import { fileNeeds } from './needs.ts'

const PARENT = 'FARHAND_PARENT_NETWORK'

function isIsolated(): boolean {
  const parent = process.env[PARENT]
  return parent !== undefined && parent !== readlinkSync('/proc/self/ns/net')
}

/** Runs a script of this checkout in an empty network namespace, and returns its exit status. */
export function runIsolated(args: string[]): number {
  const env = { ...process.env, [PARENT]: readlinkSync('/proc/self/ns/net') }
  const argv = ['--net', process.execPath, '--import', import.meta.resolve('tsx'), ...args]
  return spawnSync('unshare', argv, { env, stdio: 'inherit' }).status ?? 1
}

/** Starts this script again in a network of its own, where dsh and Chromium then run too. */
export function isolateThisScript(): void {
  fileNeeds('root', 'unshare', 'nsenter', 'ip', 'nft', 'sshd', 'curl', 'useradd')
  if (!isIsolated()) process.exit(runIsolated(process.argv.slice(1)))
}

/** Starts a program that prints once it is ready and lives as long as its stdin, so as long as we. */
export async function hold(argv: string[]): Promise<ChildProcess> {
  const child = spawn(argv[0]!, argv.slice(1), { stdio: ['pipe', 'pipe', 'inherit'] })
  const failed = once(child, 'exit').then(() => false)
  if (!(await Promise.race([once(child.stdout, 'data'), failed]))) {
    throw new Error(`Could not start ${argv.join(' ')}`)
  }
  for (const handle of [child, child.stdin, child.stdout]) (handle as ChildProcess).unref()
  return child
}

export class Namespace {
  readonly pid: number

  constructor(pid: number) {
    this.pid = pid
  }

  static async create(): Promise<Namespace> {
    const script = 'ip link set lo up && echo ready && exec cat'
    return new Namespace((await hold(['unshare', '--net', 'sh', '-c', script])).pid!)
  }

  get enter(): string[] {
    return ['nsenter', '--net', '--target', String(this.pid)]
  }

  async sh(script: string): Promise<void> {
    await mustRun([...this.enter, 'sh', '-ec', `PATH=$PATH:/usr/sbin:/sbin\n${script}`])
  }
}

/** A home router: connections go out, and nothing comes in. */
export class Nat {
  readonly #router: Namespace
  #generation = 1

  constructor(router: Namespace) {
    this.#router = router
  }

  /** Loses the open connections without a word to either end. New ones work. */
  async forgetConnections(): Promise<void> {
    const mark = ++this.#generation
    await this.#filter(`ct state new iifname lan ct mark set ${mark}; ct mark ${mark} accept`)
  }

  async unplug(): Promise<void> {
    await this.#filter('')
  }

  async plug(): Promise<void> {
    await this.#filter('iifname lan accept; ct state established,related accept')
  }

  #filter(rules: string): Promise<void> {
    return this.#router.sh(`nft -f - <<END
table ip router {
  chain out { type nat hook postrouting priority 100; }
  chain through { type filter hook forward priority 0; policy drop; }
}
flush table ip router
table ip router {
  chain out { oifname wan masquerade; }
  chain through { ${rules && `${rules};`} }
}
END`)
  }
}

export class Internet {
  readonly #bridge: Namespace
  #hosts = 0

  private constructor(bridge: Namespace) {
    this.#bridge = bridge
  }

  /** Puts this process behind a NAT. */
  static async create(): Promise<{ internet: Internet; hubNat: Nat }> {
    if (!isIsolated()) throw new Error('Call isolateThisScript() first.')
    const bridge = await Namespace.create()
    await bridge.sh('ip link add bridge0 type bridge && ip link set bridge0 up')
    const internet = new Internet(bridge)
    return { internet, hubNat: await internet.putBehindNat(new Namespace(process.pid)) }
  }

  /** Returns its public address. */
  async attach(host: Namespace): Promise<string> {
    const number = ++this.#hosts
    await this.#bridge.sh(`ip link add port${number} type veth peer name wan netns ${host.pid}
      ip link set port${number} master bridge0 up`)
    await host.sh(`ip address add 10.77.0.${number}/24 dev wan && ip link set wan up`)
    return `10.77.0.${number}`
  }

  async putBehindNat(host: Namespace): Promise<Nat> {
    const router = await Namespace.create()
    await this.attach(router)
    await router.sh(`ip link add lan type veth peer name eth0 netns ${host.pid}
      ip address add 192.168.77.1/24 dev lan && ip link set lan up
      echo 1 >/proc/sys/net/ipv4/ip_forward`)
    await host.sh(`ip link set lo up && ip address add 192.168.77.2/24 dev eth0
      ip link set eth0 up && ip route add default via 192.168.77.1`)
    const nat = new Nat(router)
    await nat.plug()
    return nat
  }
}
