/** The join server's TLS identity. Clients pin it, so the certificate is only a wrapper for a key. */
import { createHash, generateKeyPairSync, sign, X509Certificate } from 'node:crypto'

export interface TlsIdentity {
  key: string
  cert: string
}

const ECDSA_WITH_SHA256 = Buffer.from('300a06082a8648ce3d040302', 'hex')
const COMMON_NAME = Buffer.from('0603550403', 'hex')
const TAG = { integer: 2, bits: 3, text: 12, utcTime: 23, time: 24, sequence: 48, set: 49 }

/** Node can sign but has no certificate builder. This is the least that RFC 5280 allows. */
export function createTlsIdentity(): TlsIdentity {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  const name = sequence(der(TAG.set, sequence(COMMON_NAME, der(TAG.text, Buffer.from('farhand')))))
  const body = sequence(
    der(TAG.integer, Buffer.of(1)),
    ECDSA_WITH_SHA256,
    name,
    sequence(
      der(TAG.utcTime, Buffer.from('200101000000Z')),
      der(TAG.time, Buffer.from('99991231235959Z')),
    ),
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
  )
  const signature = der(TAG.bits, Buffer.of(0), sign('sha256', body, privateKey))
  return {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    cert: new X509Certificate(sequence(body, ECDSA_WITH_SHA256, signature)).toString(),
  }
}

/** What curl's --pinnedpubkey compares. */
export function publicKeyPin(cert: string): string {
  const key = new X509Certificate(cert).publicKey.export({ type: 'spki', format: 'der' })
  return createHash('sha256').update(key).digest('base64')
}

/** What PowerShell compares: 5.1 cannot export a certificate's key in the form above. */
export function certificateHash(cert: string): string {
  return createHash('sha256').update(new X509Certificate(cert).raw).digest('base64')
}

function sequence(...parts: Buffer[]): Buffer {
  return der(TAG.sequence, ...parts)
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts)
  const size = content.length
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff]
  return Buffer.concat([Buffer.of(tag, ...length), content])
}
