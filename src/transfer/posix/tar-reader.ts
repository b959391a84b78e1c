import { ByteReader } from '../byte-reader.ts'
import { BLOCK, checksumOf, paddingAfter } from './tar-writer.ts'

const MAX_NAME_BYTES = 8192
const MAX_HELD_BYTES = 256 * 1024
const MAX_BLOCKS_BETWEEN_MEMBERS = 1024

export class BrokenArchive extends Error {}

export interface ReadMember {
  /** Untrusted latin1, like `link`. */
  name: string
  kind: string
  size: number
  link: string
  /** A stream must be read to its end before the next member. */
  content: Buffer | AsyncIterable<Buffer>
}

/** Reads ustar and GNU archives, several in a row if need be. */
export async function* readArchive(chunks: AsyncIterable<Buffer>): AsyncGenerator<ReadMember> {
  const input = new ByteReader(chunks)
  let long: Record<string, string> = {}
  let idleBlocks = 0
  while (await input.hasMore()) {
    if (++idleBlocks > MAX_BLOCKS_BETWEEN_MEMBERS) throw new BrokenArchive('it has endless padding')
    const header = await exactly(input, BLOCK)
    const checksum = checksumOf(header)
    if (checksum === 8 * 32) continue
    if (checksum !== numberAt(header, 148, 8)) throw new BrokenArchive('a header is garbled')
    const kind = header[156] === 0 ? '0' : String.fromCharCode(header[156]!)
    const size = kind === '1' ? 0 : numberAt(header, 124, 12)
    if (kind === 'L' || kind === 'K') {
      if (size > MAX_NAME_BYTES) throw new BrokenArchive('a name is too long')
      long[kind] = textAt(await exactly(input, size), 0, size)
    } else {
      const prefix = header[262] === 0 ? textAt(header, 345, 155) : ''
      const name = long.L ?? (prefix && `${prefix}/`) + textAt(header, 0, 100)
      const link = long.K ?? textAt(header, 157, 100)
      const content = size <= MAX_HELD_BYTES ? await exactly(input, size) : streamed(input, size)
      yield { name, kind, size, link, content }
      long = {}
      idleBlocks = 0
    }
    await exactly(input, paddingAfter(size).length)
  }
}

async function exactly(input: ByteReader, length: number): Promise<Buffer> {
  const bytes = await input.take(length)
  if (bytes.length < length) throw new BrokenArchive('it was cut short')
  return bytes
}

async function* streamed(input: ByteReader, length: number): AsyncGenerator<Buffer> {
  for await (const chunk of input.atMost(length)) {
    length -= chunk.length
    yield chunk
  }
  if (length > 0) throw new BrokenArchive('it was cut short')
}

function textAt(bytes: Buffer, offset: number, width: number): string {
  const end = bytes.indexOf(0, offset)
  return bytes.toString('latin1', offset, Math.min(end < 0 ? Infinity : end, offset + width))
}

function numberAt(header: Buffer, offset: number, width: number): number {
  const value =
    header[offset] === 0x80
      ? Number(header.readBigUInt64BE(offset + width - 8))
      : parseInt(textAt(header, offset, width), 8)
  if (!Number.isSafeInteger(value) || value < 0) throw new BrokenArchive('a number is garbled')
  return value
}
