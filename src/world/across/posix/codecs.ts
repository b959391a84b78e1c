import { PassThrough, Readable, type Transform } from 'node:stream'
import { promisify } from 'node:util'
import * as zlib from 'node:zlib'

export type CodecName = 'none' | 'gzip' | 'zstd'

/** Enough to read and compress on while a channel opens. */
const CHUNKS_AHEAD = 6
const ROOMY = { chunkSize: 256 * 1024, highWaterMark: 4 * 1024 * 1024 }
const FASTEST_ZSTD = { params: { [zlib.constants.ZSTD_c_compressionLevel]: 1 } }

/** The hub's counterparts of the programs that copy.sh pipes archives through. */
const DECODERS: Record<CodecName, () => Transform> = {
  none: () => new PassThrough(),
  gzip: () => zlib.createGunzip(ROOMY),
  zstd: () => zlib.createZstdDecompress(ROOMY),
}
const ENCODERS = {
  gzip: (chunk: Buffer) => promisify(zlib.gzip)(chunk, { ...ROOMY, level: 1 }),
  zstd: (chunk: Buffer) => promisify(zlib.zstdCompress)(chunk, { ...ROOMY, ...FASTEST_ZSTD }),
}

export const decoded = (codec: CodecName, bytes: Readable): Readable =>
  bytes.compose(DECODERS[codec]())

/** Each chunk is compressed by itself, so that all cores can help. Decoders read them as one. */
export function encoded(codec: CodecName, chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  if (codec === 'none') return chunks
  return Readable.from(chunks, { highWaterMark: 1 }).map(ENCODERS[codec], {
    concurrency: CHUNKS_AHEAD,
  })
}
