// A throwaway remote: a real sshd in its own mount, PID and UTS namespaces.
import assert from 'node:assert/strict'
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import {
  CHECKOUT,
  findProgram,
  freePort,
  mustRun,
  quote,
  run,
  tempFolder,
  waitFor,
} from './basics.ts'
import type { Outcome, Running } from './basics.ts'
import type { MachineOptions } from './machine-options.ts'
import { fileNeeds } from './needs.ts'
import { Proxy } from './proxy.ts'
import { makeKey, writeSshFiles } from './sshd.ts'

const UID = '4242'
const CACHE = join(CHECKOUT, '.cache')
const DOCKER_CAPABILITIES =
  '-all,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+setpcap,+net_bind_service,+net_raw,+sys_chroot,+mknod,+audit_write,+setfcap'
/** The kernel refuses user namespaces to a process whose root folder has been covered. */
const WITHOUT_NAMESPACES = `unshare --mount sh -c 'mount -t tmpfs none / && exec "$@"' sh setpriv --bounding-set=${DOCKER_CAPABILITIES}`
const PATH = '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin'

export interface ExecOptions {
  root?: boolean
  input?: string | Buffer
  env?: Record<string, string>
}

/** Where there are no namespaces this ends the test file, loudly. */
export async function startMachine(options: MachineOptions = {}): Promise<TestMachine> {
  fileNeeds('root', 'sshd', 'unshare', 'nsenter', ...(options.busybox ? ['busybox'] : []))
  const machine = new TestMachine(options)
  await machine.boot()
  return machine
}

export class TestMachine {
  /** Its hostname and its ssh alias. */
  readonly name: string
  readonly user: string
  readonly home: string
  readonly workspace = '/srv/app'
  /** On the hub: `key`, `known_hosts`, `ssh_config`, and `sshd/`, which is /run/machine there. */
  readonly folder = tempFolder('machine')
  readonly sshConfig = join(this.folder, 'ssh_config')
  readonly sshArgs = ['-F', this.sshConfig]
  /** sshd's own port on 127.0.0.1. */
  port = 0

  readonly #options: MachineOptions
  readonly #uid: string
  #unshare!: ChildProcess
  #initPid = ''
  #proxy: Proxy | undefined
  #filesAtBoot: string[] = []
  #pidsAtBoot: number[] = []

  constructor(options: MachineOptions) {
    this.#options = options
    this.name = options.name ?? 'devbox'
    this.user = options.rootLogin ? 'root' : 'dev'
    this.#uid = options.rootLogin ? '0' : UID
    this.home = options.home ?? (options.rootLogin ? '/root' : '/home/dev')
  }

  get proxy(): Proxy {
    assert(this.#proxy, 'Give the machine a roundTripMs (0 will do) to put a proxy before it')
    return this.#proxy
  }

  /** The machine's root as the hub sees it. An absolute symlink below it leads back to the hub. */
  get rootOnHub(): string {
    return `/proc/${this.#initPid}/root`
  }

  /** What `SshConnection.dial` takes. */
  get target() {
    const { name, sshArgs } = this
    const hostKeyPolicy = 'strict' as const
    return { name, login: name, sshArgs, multiplex: true, hostKeyPolicy, connectTimeoutSeconds: 30 }
  }

  /** Runs a shell script there, not through ssh: as the user, in the workspace. Failure throws. */
  async sh(script: string, options: ExecOptions = {}): Promise<string> {
    return (await this.#mustExec(script, options)).stdout
  }

  /** Like `sh`, but resolves whatever the exit code. */
  exec(script: string, options: ExecOptions = {}): Running {
    return run(this.argv(script, options), { input: options.input })
  }

  /** The hub's command that runs a script there. */
  argv(script: string, { root = false, env = {} }: ExecOptions = {}): string[] {
    const identity = root ? [] : ['--setuid', this.#uid, '--setgid', this.#uid]
    const variables = Object.entries({ PATH, HOME: root ? '/root' : this.home, ...env })
    const enter = ['nsenter', '--target', this.#initPid, '--mount', '--pid', '--uts', ...identity]
    const assignments = variables.map(([name, value]) => `${name}=${value}`)
    const text = root ? script : `cd ${this.workspace} 2>/dev/null || :\n${script}`
    return [...enter, '/usr/bin/env', '-i', ...assignments, '/bin/sh', '-ec', text]
  }

  async read(path: string): Promise<string> {
    return (await this.readBytes(path)).toString()
  }

  async readBytes(path: string): Promise<Buffer> {
    return (await this.#mustExec(`cat -- ${quote(path)}`)).bytes
  }

  async write(path: string, content: string | Buffer, options: ExecOptions = {}): Promise<void> {
    const script = `mkdir -p -- ${quote(dirname(path))}; cat >${quote(path)}`
    await this.#mustExec(script, { ...options, input: content })
  }

  async exists(path: string): Promise<boolean> {
    return (await this.exec(`test -e ${quote(path)} || test -L ${quote(path)}`)).code === 0
  }

  /** The user's live processes, with the PIDs that the machine knows them by. */
  processes(): { pid: number; command: string }[] {
    const proc = `${this.rootOnHub}/proc`
    return readdirSync(proc)
      .filter((name) => /^\d+$/.test(name) && !this.#pidsAtBoot.includes(Number(name)))
      .flatMap((pid) => {
        try {
          if (!readFileSync(`${proc}/${pid}/status`, 'utf8').includes(`Uid:\t${this.#uid}\t`))
            return []
          const command = readFileSync(`${proc}/${pid}/cmdline`, 'utf8')
            .replaceAll('\0', ' ')
            .trim()
          return command ? [{ pid: Number(pid), command }] : []
        } catch {
          return [] // It ended meanwhile.
        }
      })
  }

  /** The user's processes, and what has appeared in the home and temp folders since boot. */
  async leftovers(): Promise<string[]> {
    const processes = this.processes().map(({ command }) => `process: ${command}`)
    const files = (await this.#scratchFiles()).filter((path) => !this.#filesAtBoot.includes(path))
    return [...processes, ...files]
  }

  /** Waits for the leftovers to go, except those that the test made on purpose. */
  async assertClean(...except: (RegExp | undefined)[]): Promise<void> {
    const left = async () =>
      (await this.leftovers()).filter((item) => !except.some((pattern) => pattern?.test(item)))
    await waitFor('a clean machine', async () => (await left()).length === 0, 15_000).catch(
      async () => assert.deepEqual(await left(), [], `Left behind on ${this.name}`),
    )
  }

  sshdLog(): string {
    return readFileSync(join(this.folder, 'sshd/log'), 'utf8')
  }

  loginCount(): number {
    return this.sshdLog().match(/^Accepted (?!key|cert)/gm)?.length ?? 0
  }

  async startSshd(): Promise<void> {
    // SSHD names another version to test against, under .cache/.
    const sshd = process.env.SSHD ?? `"$(command -v sshd || echo ${quote(findProgram('sshd')!)})"`
    const limits = this.#options.noNamespaces ? WITHOUT_NAMESPACES : ''
    await this.sh(`${limits} ${sshd} -f /run/machine/config -E /run/machine/log`, { root: true })
    await waitFor('sshd', () => existsSync(join(this.folder, 'sshd/pid'))).catch(() =>
      assert.fail(`sshd did not start:\n${this.sshdLog()}`),
    )
  }

  /** Stops new logins. Open connections live on; the proxy can cut those. */
  async stopSshd(): Promise<void> {
    await this.sh('kill "$(cat /run/machine/pid)"', { root: true })
    await waitFor('sshd to stop', () => !existsSync(join(this.folder, 'sshd/pid')))
  }

  async changeHostKey(): Promise<void> {
    await this.stopSshd()
    rmSync(join(this.folder, 'sshd/host_key'))
    await makeKey(join(this.folder, 'sshd/host_key'))
    await this.startSshd()
  }

  /** Ends every process there. It also happens when this process exits, however it does. */
  async stop(): Promise<void> {
    this.#proxy?.close()
    if (this.#unshare.exitCode !== null) return
    this.#unshare.ref()
    this.#unshare.stdin!.destroy()
    await once(this.#unshare, 'exit')
  }

  async boot(): Promise<void> {
    const { roundTripMs, bitsPerSecond, password, sshdConfig = '', sshConfig = '' } = this.#options
    this.port = await freePort()
    if (roundTripMs !== undefined || bitsPerSecond !== undefined) {
      this.#proxy = await Proxy.start(this.port, roundTripMs)
      if (bitsPerSecond) this.#proxy.bitsPerSecond = bitsPerSecond
    }
    await writeSshFiles({
      folder: this.folder,
      seenAs: '/run/machine',
      name: this.name,
      user: this.user,
      port: this.port,
      dialPort: this.#proxy?.port ?? this.port,
      passwordOnly: password !== undefined,
      sshdConfig,
      sshConfig,
    })
    await this.#enterNamespaces()
    await this.#furnish()
    await this.startSshd()
    this.#filesAtBoot = await this.#scratchFiles()
    // Root has the machine's own processes too.
    if (this.#options.rootLogin) this.#pidsAtBoot = this.processes().map(({ pid }) => pid)
  }

  async #enterNamespaces(): Promise<void> {
    const shared = Object.entries({ [CACHE]: CACHE, ...this.#options.share })
    const init = [join(import.meta.dirname, 'machine-init.sh'), this.folder, this.name, CHECKOUT]
    const binds = shared.flatMap(([there, here]) => [here, there])
    const flags = ['--mount', '--uts', '--pid', '--fork', '--kill-child']
    const unshare = spawn('unshare', [...flags, 'sh', ...init, ...binds], {
      env: { PATH },
      stdio: ['pipe', 'pipe', 'inherit'],
    })
    const ready = await Promise.race([once(unshare.stdout, 'data'), once(unshare, 'exit')])
    assert.equal(String(ready[0]), 'ready\n', 'The test machine did not start')
    unshare.stdout.destroy()
    unshare.unref()
    this.#unshare = unshare
    this.#initPid = readFileSync(`/proc/${unshare.pid}/task/${unshare.pid}/children`, 'utf8').trim()
  }

  async #furnish(): Promise<void> {
    const { busybox, keep = [], hide = [], programs = {}, files = {}, mounts = {} } = this.#options
    const { shell = busybox ? '/bin/sh' : '/bin/bash', password = '', setup } = this.#options
    const { user, home, workspace } = this
    const root = { root: true }
    await this.sh(readFileSync(join(import.meta.dirname, 'machine-setup.sh'), 'utf8'), {
      root: true,
      env: {
        user,
        uid: UID,
        home,
        workspace,
        shell,
        password,
        busybox: busybox ? findProgram('busybox')! : '',
        keep: keep.join(' '),
        hide: hide.join(' '),
      },
    })
    for (const [path, flags] of Object.entries(mounts)) {
      const owned = `uid=${UID},gid=${UID},mode=755,${flags}`
      await this.sh(
        `mkdir -p ${quote(path)}; mount -t tmpfs -o ${owned} tmpfs ${quote(path)}`,
        root,
      )
    }
    for (const [name, text] of Object.entries(programs)) {
      const path = quote(`/usr/bin/${name}`)
      await this.sh(`rm -f ${path}; cat >${path}; chmod 755 ${path}`, { ...root, input: text })
    }
    for (const [path, content] of Object.entries(files)) {
      await this.write(path.replace(/^~/, home), content)
    }
    if (setup) await this.sh(setup, root)
    for (const path of (this.#options.readOnly ?? []).map(quote)) {
      await this.sh(`mount -o bind ${path} ${path}; mount -o remount,bind,ro ${path}`, root)
    }
  }

  async #scratchFiles(): Promise<string[]> {
    const find = `find /tmp /var/tmp /dev/shm ${quote(this.home)} -xdev -print0`
    return (await this.exec(find, { root: true })).stdout.split('\0')
  }

  #mustExec(script: string, options: ExecOptions = {}): Promise<Outcome> {
    return mustRun(this.argv(script, options), { input: options.input })
  }
}
