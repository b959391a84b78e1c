import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { packagedPath } from '../packaged.ts'

const WINDOWS = process.platform === 'win32'

/** macOS allows a socket 103 bytes. Our folder and socket names take 23, and ssh adds 17. */
const MAX_BASE_LENGTH = 63

/**
 * One connection's private folder and ssh processes. None outlives this process, even if it is
 * killed: a reaper sees to that, and on Windows the job object that Node puts its children in.
 */
export class Scratch {
  readonly folder = mkdtempSync(join(socketBase(tmpdir()), 'farhand-'))
  readonly #running = new Map<ChildProcess, Promise<void>>()
  readonly #reaper = WINDOWS ? undefined : startReaper(this.folder)

  spawnSsh(args: readonly string[], env: NodeJS.ProcessEnv): ChildProcessWithoutNullStreams {
    // In a session of its own, ssh has no terminal to prompt on and a Ctrl-C does not reach it.
    const child = spawn('ssh', args, { env, detached: !WINDOWS, windowsHide: true })
    const exit = exited(child).then(() => {
      this.kill(child) // A ProxyCommand may linger in its group.
      this.#running.delete(child)
      this.#tellReaper()
    })
    this.#running.set(child, exit)
    this.#tellReaper()
    return child
  }

  kill(child: ChildProcess): void {
    if (child.pid === undefined || !this.#running.has(child)) return
    try {
      if (WINDOWS) child.kill()
      else process.kill(-child.pid, 'SIGKILL')
    } catch {
      // The group is already empty.
    }
  }

  async dispose(): Promise<void> {
    for (const child of this.#running.keys()) this.kill(child)
    await Promise.all(this.#running.values())
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 })
    this.#reaper?.child.ref()
    this.#reaper?.child.stdin?.end()
    await this.#reaper?.exit
  }

  #tellReaper(): void {
    const groups = [...this.#running.keys()].map((child) => child.pid ?? '')
    this.#reaper?.child.stdin?.write(`${groups.join(' ')}\n`)
  }
}

/** The temp folder, unless it is too long for a socket or ssh would expand or split its name. */
export function socketBase(temp: string): string {
  return WINDOWS || (temp.length <= MAX_BASE_LENGTH && /^\/[\w./-]*$/.test(temp)) ? temp : '/tmp'
}

/** Settles when the process has ended or failed to start, whoever still holds its pipes. */
export function exited(child: ChildProcess): Promise<void> {
  return new Promise((resolve) => {
    child.once('exit', () => resolve()).on('error', () => resolve())
  })
}

function startReaper(folder: string): { child: ChildProcess; exit: Promise<void> } {
  const child = spawn('/bin/sh', [packagedPath('src/ssh/reaper.sh'), folder], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  child.stdin.on('error', () => {})
  child.unref()
  return { child, exit: exited(child) }
}
