/** The line that a person pastes, and the script that it fetches. */
import { createHash } from 'node:crypto'
import { isIPv6 } from 'node:net'
import { packagedText } from '../packaged.ts'
import { shellQuote } from '../shell-quote.ts'
import { certificateHash, publicKeyPin } from './certificate.ts'
import type { Relay } from './records.ts'

export interface JoinOffer {
  hubId: string
  cert: string
  relay: Pick<Relay, 'address' | 'joinPort' | 'shortUrl'>
  token: string
}

export interface JoinLines {
  posix: string
  windows: string
  /** Through the user's own domain. Whoever serves that can alter the script. */
  short?: string
}

/**
 * bash takes a failed download for an empty script, and succeeds. So curl adds this last line,
 * which a whole script never reaches.
 */
const OR_FAIL = String.raw`-w '\necho farhand: no answer. The invitation may have expired: make a new one. >&2; exit 1'`

export function joinLines(offer: JoinOffer): JoinLines {
  const { relay, token } = offer
  // No -f: with the pin, every answer is the hub's, and a refusal is a script that says why.
  const flags = isIPv6(relay.address) ? '-gsSk' : '-sSk'
  const pinned = `${flags} --pinnedpubkey 'sha256//${publicKeyPin(offer.cert)}'`
  const url = `${baseUrl(relay)}/${token}/join`
  const hash = createHash('sha256').update(windowsScript(offer)).digest('hex')
  return {
    posix: `curl ${pinned} ${OR_FAIL} ${isIPv6(relay.address) ? `'${url}'` : url} | bash`,
    windows: packagedText('relay/join-line.ps1')
      .replace(/^#.*\n/gm, '')
      .replace(/\n\s*/g, ' ')
      .trim()
      .replace('PINNED_URL', `${pinned} '${url}.ps1'`)
      .replace('SCRIPT_HASH', hash),
    ...(relay.shortUrl && { short: `curl -fsS ${OR_FAIL} ${relay.shortUrl}/${token}/join | bash` }),
  }
}

export function posixScript({ hubId, cert, relay, token }: JoinOffer): string {
  const values = {
    HUB: hubId,
    BASE: baseUrl(relay),
    TOKEN: token,
    PIN: publicKeyPin(cert),
    MACHINE_SH: packagedText('relay/machine.sh'),
    BOOT_SH: packagedText('relay/boot.sh'),
  }
  const lines = Object.entries(values).map(([name, value]) => `${name}=${shellQuote(value)}\n`)
  return `{\n${lines.join('')}${packagedText('relay/join.sh')}exit\n}\n`
}

export function windowsScript({ hubId, cert, relay, token }: JoinOffer): string {
  const values = {
    Hub: hubId,
    Base: baseUrl(relay),
    Token: token,
    Pin: publicKeyPin(cert),
    CertificateHash: certificateHash(cert),
    MachineScript: packagedText('relay/machine.ps1'),
  }
  const lines = Object.entries(values).map(
    ([name, value]) => `$${name} = '${value.replaceAll("'", "''")}'\n`,
  )
  return `& {\n${lines.join('')}${packagedText('relay/join.ps1')}}\n`
}

export function refusalScript(message: string): string {
  return `{ echo ${shellQuote(`farhand: ${message}`)} >&2; exit 1; }\n`
}

function baseUrl({ address, joinPort }: JoinOffer['relay']): string {
  return `https://${isIPv6(address) ? `[${address}]` : address}:${joinPort}`
}
