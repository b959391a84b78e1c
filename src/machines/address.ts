import { MachineError } from './machine.ts'

export interface Address {
  /** A machine's name, an ssh alias or `user@host`, perhaps with a port. */
  login: string
  /** As typed: absolute, starting with `~`, or relative to the remote home. `~` if left out. */
  path: string
}

const URI = /^(ssh:\/\/[^/]+)(?:\/(?=~|[a-z]:))?(.*)$/is
/** As in scp, with room for a port: `me@[::1]:2222:/srv`. */
const SCP_STYLE = /^((?:[^/:]*@)?(?:\[[^\]/]+\]|[^/\\:@[\]]+)(?::\d+(?=:))?):(.*)$/s
const DRIVE_PATH = /^[a-z]:\\/i

/** Splits `host:/path`. `undefined` for what can only be a path on the hub. */
export function splitAddress(text: string): Address | undefined {
  if (DRIVE_PATH.test(text) || (process.platform === 'win32' && /^[a-z]:/i.test(text))) {
    return undefined
  }
  const [, login, path] = URI.exec(text) ?? SCP_STYLE.exec(text) ?? []
  return login ? { login, path: path || '~' } : undefined
}

export function parseAddress(text: string): Address {
  const address = splitAddress(text.trim())
  if (address) return address
  throw new MachineError(
    'not-an-address',
    `${JSON.stringify(text)} is not a place on a machine: write host:/path, as in devbox:/srv/app.`,
    { values: { text } },
  )
}
