// A relay or a machine of the test network: its own processes, and an overlay for its root.
import { mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, quote, run, tempFolder, waitFor, type Running } from './basics.ts'
import { hold, type Namespace } from './fleet-network.ts'

const PATH = '/usr/local/bin:/usr/bin:/bin'

export interface RunAs {
  /** `dev` unless given. */
  user?: string
  input?: string
}

export class Host {
  readonly name: string
  /** Its process 1, as numbered here. */
  readonly #init: number
  readonly #resident: number[]

  private constructor(name: string, init: number) {
    this.name = name
    this.#init = init
    this.#resident = [init, ...childrenOf(init)]
  }

  /** `share` maps paths here to read-only paths there. */
  static async start(name: string, network: Namespace, share: Record<string, string> = {}) {
    const folder = tempFolder('fleet-host')
    mkdirSync(join(folder, 'sshd'))
    const unshare = ['unshare', '--mount', '--uts', '--pid', '--fork', '--kill-child']
    const init = ['sh', join(import.meta.dirname, 'machine-init.sh'), folder, name, CHECKOUT]
    const holder = await hold([
      ...network.enter,
      ...unshare,
      ...init,
      ...Object.entries(share).flat(),
    ])
    const pid = childrenOf(holder.pid!)[0]!
    await waitFor(`${name} to boot`, () => childrenOf(pid).length > 0)
    const host = new Host(name, pid)
    // There is no name server here, and PAM would wait for one.
    await host.root(`sed -i 's/^hosts:.*/hosts: files/' /etc/nsswitch.conf
      useradd --create-home --shell /bin/bash --password '*' dev`)
    return host
  }

  /** In a fresh login's environment, with no terminal. */
  exec(script: string, { user = 'dev', input }: RunAs = {}): Running {
    const home = user === 'root' ? '/root' : `/home/${user}`
    const path = user === 'root' ? `${PATH}:/usr/sbin:/sbin` : PATH
    const enter = ['nsenter', '--net', '--mount', '--uts', '--pid', '--target', String(this.#init)]
    const become = ['setpriv', '--reuid', user, '--regid', user, '--init-groups']
    const env = ['env', '-i', '-C', home, `HOME=${home}`, `PATH=${path}`]
    return run([...enter, ...become, ...env, 'bash', '-c', script], { input, detached: true })
  }

  /** Its stdout. A failure throws. */
  async sh(script: string, as?: RunAs): Promise<string> {
    const { code, stdout, stderr } = await this.exec(script, as)
    if (code !== 0) throw new Error(`On ${this.name}: ${script}\n${stdout}${stderr}`)
    return stdout
  }

  root(script: string, input?: string): Promise<string> {
    return this.sh(script, { user: 'root', ...(input !== undefined && { input }) })
  }

  /** Puts a shell script in front of the real program of that name. */
  async stub(name: string, body: string): Promise<void> {
    const path = quote(`/usr/local/bin/${name}`)
    await this.root(`cat >${path} && chmod 755 ${path}`, `#!/bin/sh\n${body}\n`)
  }

  processes(): { pid: number; command: string }[] {
    const own = readlinkSync(`/proc/${this.#init}/ns/pid`)
    return readdirSync('/proc').flatMap((entry) => {
      try {
        const pid = Number(entry)
        if (this.#resident.includes(pid) || readlinkSync(`/proc/${pid}/ns/pid`) !== own) return []
        const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim()
        return command ? [{ pid, command }] : []
      } catch {
        return [] // Not a process, or it ended meanwhile.
      }
    })
  }

  /** Ends every process and empties /run. The test then plays whatever runs at boot. */
  async reboot(): Promise<void> {
    await waitFor(`${this.name} to halt`, () => {
      const running = this.processes()
      for (const { pid } of running) {
        try {
          process.kill(pid, 'SIGKILL')
        } catch {
          // It ended with its parent.
        }
      }
      return running.length === 0
    })
    await this.root('rm -rf /run/sshd /run/*.pid')
  }
}

function childrenOf(parent: number): number[] {
  return readdirSync('/proc').flatMap((entry) => {
    try {
      const status = readFileSync(`/proc/${Number(entry)}/status`, 'utf8')
      return status.includes(`\nPPid:\t${parent}\n`) ? [Number(entry)] : []
    } catch {
      return []
    }
  })
}
