// Small things that most tests need: places, ports, waiting and running a program.
import { spawn, type SpawnOptions } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { accessSync, constants, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { createServer, type AddressInfo, type Server } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

export const CHECKOUT = join(import.meta.dirname, '../..')

const tempFolders: string[] = []
process.on('exit', () => {
  for (const folder of tempFolders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
})

/** A new folder that is removed when this process exits. */
export function tempFolder(label = 'test'): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), `fh-${label}-`)))
  tempFolders.push(folder)
  return folder
}

export async function listenOnLoopback(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return (server.address() as AddressInfo).port
}

/** Below the ports that the kernel hands out, and those that a fleet machine's sshd picks from. */
const FIRST_PORT = 10_000
const PORT_COUNT = 5000

/**
 * A port that stays free until the caller uses it. Test files run side by side, so each port has a
 * twin, on which this process listens until it ends, to tell the others that the port is spoken for.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = FIRST_PORT + randomInt(PORT_COUNT)
    const probe = createServer()
    try {
      await listenOnLoopback(createServer().unref(), port + PORT_COUNT)
      await listenOnLoopback(probe, port)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') continue
      throw error
    }
    await once(probe.close(), 'close')
    return port
  }
}

/** Polls until `probe` gives something truthy, and returns it. */
export async function waitFor<T>(
  what: string,
  probe: () => T | Promise<T>,
  timeoutMs = 30_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs
  for (let pauseMs = 5; ; pauseMs = Math.min(pauseMs * 2, 100)) {
    const value = await probe()
    if (value) return value
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`)
    await sleep(pauseMs)
  }
}

/** Looks in the sbin folders too, which an ordinary user's PATH lacks. */
export function findProgram(name: string): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', '/sbin']
  return folders.map((folder) => join(folder, name)).find(isExecutable)
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

export interface Outcome {
  code: number | null
  signal: NodeJS.Signals | null
  stdout: string
  stderr: string
  /** stdout, undecoded. */
  bytes: Buffer
}

export type RunOptions = SpawnOptions & { input?: string | Buffer | undefined }
export type Running = Promise<Outcome> & { pid: number; stderr(): string; stdout(): string }

/** Resolves whatever the exit code. */
export function run(argv: readonly string[], { input, ...options }: RunOptions = {}): Running {
  const child = spawn(argv[0]!, argv.slice(1), { ...options, stdio: 'pipe' })
  const [out, err]: [Buffer[], Buffer[]] = [[], []]
  child.stdout.on('data', (chunk: Buffer) => out.push(chunk))
  child.stderr.on('data', (chunk: Buffer) => err.push(chunk))
  // A program may exit without reading its input.
  child.stdin.on('error', () => {}).end(input)
  const stdout = (): string => Buffer.concat(out).toString()
  const stderr = (): string => Buffer.concat(err).toString()
  const outcome = once(child, 'close').then(([code, signal]) => ({
    code,
    signal,
    stdout: stdout(),
    stderr: stderr(),
    bytes: Buffer.concat(out),
  }))
  return Object.assign(outcome, { pid: child.pid!, stdout, stderr })
}

/** Like `run`, but a failure throws. */
export async function mustRun(argv: readonly string[], options?: RunOptions): Promise<Outcome> {
  const outcome = await run(argv, options)
  if (outcome.code === 0) return outcome
  const status = outcome.code ?? outcome.signal
  throw new Error(`${argv.join(' ')} ended with ${status}\n${outcome.stdout}${outcome.stderr}`)
}

/** One word of a POSIX shell command. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}
