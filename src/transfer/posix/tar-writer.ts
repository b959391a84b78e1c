/** Writes the dialect that GNU, BusyBox and BSD tar all read: GNU long names and large numbers. */

export const BLOCK: number = 512
const NAME_BYTES = 100
const ZEROS = Buffer.alloc(2 * BLOCK)

export interface TarMember {
  /** latin1, like `link`. */
  name: string
  /** A file, hard link, symbolic link or folder, in tar's own letters. */
  kind: '0' | '1' | '2' | '5'
  mode: number
  size: number
  mtimeMs: number
  link?: string | undefined
}

export const END_OF_ARCHIVE: Buffer = ZEROS

export function paddingAfter(size: number): Buffer {
  return ZEROS.subarray(0, (BLOCK - (size % BLOCK)) % BLOCK)
}

/** The blocks that go before a member's content. A fractional time costs two more. */
export function headerOf(member: TarMember, fractionalTime: boolean): Buffer[] {
  const { name, link = '', mtimeMs } = member
  const blocks: Buffer[] = []
  const prepend = (kind: string, text: string): void => {
    const body = Buffer.from(text, 'latin1')
    blocks.push(block('x', kind, 0, body.length, 0, ''), body, paddingAfter(body.length))
  }
  if (fractionalTime && mtimeMs % 1000 !== 0) {
    // A pax record starts with its own length, which here always has two digits.
    const record = ` mtime=${(mtimeMs / 1000).toFixed(6)}\n`
    prepend('x', `${record.length + 2}${record}`)
  }
  if (name.length >= NAME_BYTES) prepend('L', `${name}\0`)
  if (link.length >= NAME_BYTES) prepend('K', `${link}\0`)
  const seconds = Math.max(0, Math.floor(mtimeMs / 1000))
  blocks.push(block(name, member.kind, member.mode, member.size, seconds, link))
  return blocks
}

const TEMPLATE = Buffer.alloc(BLOCK)
TEMPLATE.write('0000000\x000000000', 108)
TEMPLATE.write('        ', 148)
TEMPLATE.write('ustar  ', 257)

function block(
  name: string,
  kind: string,
  mode: number,
  size: number,
  seconds: number,
  link: string,
): Buffer {
  const bytes = Buffer.from(TEMPLATE)
  bytes.write(name, 0, NAME_BYTES, 'latin1')
  writeNumber(bytes, mode, 100, 8)
  writeNumber(bytes, size, 124, 12)
  writeNumber(bytes, seconds, 136, 12)
  bytes[156] = kind.charCodeAt(0)
  if (link !== '') bytes.write(link, 157, NAME_BYTES, 'latin1')
  writeNumber(bytes, checksumOf(bytes), 148, 7)
  return bytes
}

/** The sum of a header's bytes, with the checksum's own field counted as spaces. */
export function checksumOf(header: Buffer): number {
  let sum = 8 * 32
  for (let index = 0; index < 148; index++) sum += header[index]!
  for (let index = 156; index < BLOCK; index++) sum += header[index]!
  return sum
}

function writeNumber(bytes: Buffer, value: number, offset: number, width: number): void {
  if (value >= 8 ** (width - 1)) {
    bytes[offset] = 0x80
    bytes.writeBigUInt64BE(BigInt(value), offset + width - 8)
    return
  }
  bytes[offset + width - 1] = 0
  for (let at = offset + width - 2; at >= offset; at--, value = Math.floor(value / 8)) {
    bytes[at] = 48 + (value % 8)
  }
}
