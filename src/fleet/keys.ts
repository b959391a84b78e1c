/** The hub's ssh keys: one for all relays, and one for each machine, named by its id. */
import { execFile } from 'node:child_process'
import { mkdirSync, readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { removePath } from '../local-files.ts'
import { fleetPath } from './records.ts'

export const RELAY_KEY = 'relays'

export function keyPath(home: string, name: string): string {
  return fleetPath(home, 'keys', name)
}

/** Returns the public key, without its type. */
export async function createKey(home: string, name: string): Promise<string> {
  const path = keyPath(home, name)
  mkdirSync(fleetPath(home, 'keys'), { recursive: true, mode: 0o700 })
  removeKey(home, name)
  await promisify(execFile)('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', path])
  return readFileSync(`${path}.pub`, 'utf8').trim().slice('ssh-ed25519 '.length)
}

export function removeKey(home: string, name: string): void {
  for (const ending of ['', '.pub']) removePath(keyPath(home, name) + ending)
}

export function isPublicKey(text: string): boolean {
  return /^AAAAC3NzaC1lZDI1NTE5AAAAI[A-P][A-Za-z0-9+/]{42}$/.test(text)
}
