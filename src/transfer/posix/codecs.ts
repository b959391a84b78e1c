import { Readable, type Transform } from 'node:stream'
import * as zlib from 'node:zlib'

export type CodecName = 'none' | 'gzip' | 'zstd'

const [GZIP_LEVEL, ZSTD_LEVEL] = [4, 3]
const CHUNKS = { chunkSize: 256 * 1024 }

interface Codec {
  /** What compresses on the machine. */
  command: string
  encoder(): Transform
  decoder(): Transform
}

const CODECS: Record<Exclude<CodecName, 'none'>, Codec> = {
  gzip: {
    command: `gzip -${GZIP_LEVEL}`,
    encoder: () => zlib.createGzip({ ...CHUNKS, level: GZIP_LEVEL }),
    decoder: () => zlib.createGunzip(CHUNKS),
  },
  zstd: {
    command: `zstd -${ZSTD_LEVEL}`,
    encoder: () => {
      const params = { [zlib.constants.ZSTD_c_compressionLevel]: ZSTD_LEVEL }
      return zlib.createZstdCompress({ ...CHUNKS, params })
    },
    decoder: () => zlib.createZstdDecompress(CHUNKS),
  },
}

type Chunks = AsyncIterable<Buffer> | Buffer[]

export const encoded = (chunks: Chunks, codec: CodecName): AsyncIterable<Buffer> =>
  through(chunks, codec === 'none' ? undefined : CODECS[codec].encoder())

export const decoded = (chunks: Chunks, codec: CodecName): AsyncIterable<Buffer> =>
  through(chunks, codec === 'none' ? undefined : CODECS[codec].decoder())

/** A command whose output is compressed on the machine. */
export const compressing = (command: string, codec: CodecName): string =>
  codec === 'none' ? command : `${command} | ${CODECS[codec].command}`

async function* through(chunks: Chunks, stream: Transform | undefined): AsyncGenerator<Buffer> {
  yield* stream ? Readable.from(chunks, { objectMode: false }).compose(stream) : chunks
}
