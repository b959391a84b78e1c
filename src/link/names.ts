import { isUtf8 } from 'node:buffer'

/**
 * File names are bytes. One that is not UTF-8 keeps each high byte as a lone surrogate, so that it
 * goes back to the machine unchanged.
 */
export function nameFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return bytes
    .toString('latin1')
    .split('/')
    .map((segment) => {
      const segmentBytes = Buffer.from(segment, 'latin1')
      if (isUtf8(segmentBytes)) return segmentBytes.toString()
      return segment.replaceAll(/[\x80-\xff]/g, (byte) =>
        String.fromCharCode(0xdc00 + byte.charCodeAt(0)),
      )
    })
    .join('/')
}

export function nameToBytes(name: string): Buffer {
  if (name.includes('\0')) {
    throw new TypeError(`${JSON.stringify(name.slice(0, 200))} must not contain null bytes`)
  }
  if (name.isWellFormed()) return Buffer.from(name)
  return Buffer.concat(
    name
      .split(/([\udc80-\udcff])/u)
      .map((piece, index) =>
        index % 2 === 0 ? Buffer.from(piece) : Buffer.of(piece.charCodeAt(0) - 0xdc00),
      ),
  )
}
