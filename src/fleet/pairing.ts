/** Tokens, pairing codes, and the checks on what a joining machine sends. */
import { createHash, randomBytes } from 'node:crypto'
import { HttpError } from '../http-error.ts'
import { printable } from '../printable.ts'
import { FleetError } from './errors.ts'
import { isPublicKey } from './keys.ts'
import type { Identity } from './records.ts'

export function createToken(): string {
  return randomBytes(16).toString('base64url')
}

export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('hex')
}

/**
 * Forty bits that both ends work out. The hub picks the nonce after the keys have arrived, so
 * nobody can search for keys that give another machine's code. No part can hold a line break.
 */
export function pairingCode(pin: string, token: string, who: Identity, nonce: string): string {
  const parts = [pin, token, who.tunnelKey, who.hostKey, who.user, nonce]
  const hash = createHash('sha256').update(`${parts.join('\n')}\n`)
  return parseCode(hash.digest('hex').slice(0, 10))
}

/** Takes a code as people type it. */
export function parseCode(typed: string): string {
  const digits = typed
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[\s\p{Pd}]/gu, '')
    .replaceAll('O', '0')
    .replace(/[IL]/g, '1')
  if (!/^[0-9A-F]{10}$/.test(digits)) throw new FleetError('fleet-bad-code')
  return `${digits.slice(0, 5)}-${digits.slice(5)}`
}

export function parseIdentity(form: URLSearchParams): Identity {
  const field = (name: string): string => form.get(name) ?? ''
  const [tunnelKey, hostKey, user] = [field('tunnelKey'), field('hostKey'), field('user')]
  if (!isPublicKey(tunnelKey) || !isPublicKey(hostKey)) {
    throw new HttpError(400, 'The request needs two ssh-ed25519 public keys.')
  }
  // It goes into an ssh_config. A Windows name may have a domain and spaces.
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.@ \\-]{0,63}(?<![ \\])$/u.test(user)) {
    throw new HttpError(400, 'This user name has characters that ssh could misread.')
  }
  const [hostname, os] = [label(field('hostname'), 64), label(field('os'), 80)]
  return { tunnelKey, hostKey, user, hostname, os }
}

function label(text: string, length: number): string {
  return printable(text).replace(/\s+/g, ' ').trim().slice(0, length)
}
