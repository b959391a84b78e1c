/** A name or text with one byte in each character, since a machine's names need not be UTF-8. */
export type Bytes = string

export const toBytes = (text: string): Bytes => Buffer.from(text).toString('latin1')
export const toText = (bytes: Bytes): string => Buffer.from(bytes, 'latin1').toString()
