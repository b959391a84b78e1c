import { pipeline, Readable, type Transform } from 'node:stream'
import * as zlib from 'node:zlib'

/** A program that every machine has, or that this one was found to have. */
export interface Codec {
  program: 'gzip' | 'zstd'
  level: number
}

export const GZIP: Codec = { program: 'gzip', level: 6 }

/** Roomy, so that files are read and compressed while the channel is still opening. */
const ENCODED = { chunkSize: 64 * 1024, highWaterMark: 1024 * 1024 }
/** One chunk at a time, as a stream's iterator copies all that wait into one. */
const DECODED = { chunkSize: 256 * 1024 }

type Chunks = AsyncIterable<Buffer> | Buffer[]

export function encoded(chunks: Chunks, codec: Codec | undefined): AsyncIterable<Buffer> {
  if (codec === undefined) return asStream(chunks)
  const { program, level } = codec
  if (program === 'gzip') return through(chunks, zlib.createGzip({ ...ENCODED, level }))
  const params = { [zlib.constants.ZSTD_c_compressionLevel]: level }
  return through(chunks, zlib.createZstdCompress({ ...ENCODED, params }))
}

export function decoded(chunks: Chunks, codec: Codec | undefined): AsyncIterable<Buffer> {
  if (codec === undefined) return asStream(chunks)
  const isGzip = codec.program === 'gzip'
  return through(chunks, isGzip ? zlib.createGunzip(DECODED) : zlib.createZstdDecompress(DECODED))
}

/** A command whose output is compressed on the machine. */
export const compressing = (command: string, codec: Codec | undefined): string =>
  codec ? `${command} | ${codec.program} -${codec.level}` : command

const asStream = (chunks: Chunks): AsyncIterable<Buffer> =>
  Array.isArray(chunks) ? Readable.from(chunks) : chunks

/** A failure reaches whoever reads the result. */
const through = (chunks: Chunks, stream: Transform): Readable =>
  pipeline(Readable.from(chunks, { objectMode: false }), stream, () => {})
