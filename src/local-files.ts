// This computer's own files, handled alike on every system.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'

/**
 * Removes a file, or a folder with all in it, if it is there. On Windows, Node 24.0 to 24.13's
 * `rmSync` silently does nothing to a path that is not ASCII (nodejs/node issue 61067).
 */
export function removePath(path: string): void {
  try {
    if (!fs.lstatSync(path).isDirectory()) return fs.unlinkSync(path)
    for (const name of fs.readdirSync(path)) removePath(join(path, name))
    fs.rmdirSync(path)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error
  }
}

/** Replaces a file whole or not at all, readable by its owner alone. */
export function writePrivateFile(path: string, content: string | Buffer): void {
  const temp = `${path}.${randomUUID()}.tmp`
  try {
    fs.writeFileSync(temp, '', { mode: 0o600, flag: 'wx' })
    makePrivate(temp)
    fs.writeFileSync(temp, content, { flag: 'r+', flush: true })
    fs.renameSync(temp, path)
  } finally {
    removePath(temp)
  }
}

/**
 * Leaves a new file to this account alone, as ssh demands of keys and config files. Windows has no
 * modes: there a file gets its folder's access list, whoever that lets in.
 */
function makePrivate(path: string): void {
  if (process.platform !== 'win32') return fs.chmodSync(path, 0o600)
  windowsProgram('icacls', [path, '/inheritance:r', '/grant:r', `${(account ??= ownAccount())}:F`])
}

let account: string | undefined

/** Its SID, since the computer or a domain account may have the same name. */
function ownAccount(): string {
  try {
    const [sid] = /S-1-[\d-]+/.exec(windowsProgram('whoami', ['/user', '/fo', 'csv', '/nh']))!
    return `*${sid}`
  } catch {
    // Some companies forbid whoami.
    return userInfo().username
  }
}

/** By its full path, since Git for Windows puts another `whoami` on PATH. */
function windowsProgram(name: string, args: string[]): string {
  const program = join(process.env['SystemRoot'] ?? 'C:\\Windows', 'System32', `${name}.exe`)
  return execFileSync(program, args, { encoding: 'latin1', stdio: 'pipe', windowsHide: true })
}
