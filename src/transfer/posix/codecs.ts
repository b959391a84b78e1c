import { PassThrough, type Transform } from 'node:stream'
import * as zlib from 'node:zlib'

export type CodecName = 'none' | 'gzip' | 'zstd'

/** Roomy, so that files are read and compressed while the channel is still opening. */
const ENCODED = { chunkSize: 256 * 1024, highWaterMark: 4 * 1024 * 1024 }
/** One chunk at a time, as a stream's iterator copies all that wait into one. */
const DECODED = { chunkSize: 1024 * 1024 }
const FASTEST_ZSTD = { params: { [zlib.constants.ZSTD_c_compressionLevel]: 1 } }

/** The hub's counterparts of the programs that copy.sh pipes archives through. */
export const CODECS: Record<CodecName, { encoder(): Transform; decoder(): Transform }> = {
  none: { encoder: () => new PassThrough(), decoder: () => new PassThrough() },
  gzip: {
    encoder: () => zlib.createGzip({ ...ENCODED, level: 1 }),
    decoder: () => zlib.createGunzip(DECODED),
  },
  zstd: {
    encoder: () => zlib.createZstdCompress({ ...ENCODED, ...FASTEST_ZSTD }),
    decoder: () => zlib.createZstdDecompress(DECODED),
  },
}
