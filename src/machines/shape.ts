// What is wrong with a stored JSON file, and where. No message quotes a value: it may be a secret.

/**
 * What a value must look like. `[shape]` is a list of such, and `{ name: shape, 'other?': shape }`
 * an object, which may have more fields. A function throws, or returns false, for a bad value.
 */
export type Shape =
  | 'string'
  | 'number'
  | 'boolean'
  | RegExp
  | readonly [Shape]
  | { readonly [field: string]: Shape }
  | ((value: unknown) => unknown)

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Throws with the place and the cause, as in `relays[0].port is not a number`. */
export function checkShape(value: unknown, shape: Shape, place = ''): void {
  const fault = (cause: string): Error => new Error(`${place || 'it'} ${cause}`)
  if (value === undefined) throw fault('is missing')
  if (typeof shape === 'string') {
    if (typeof value !== shape) throw fault(`is not a ${shape}`)
  } else if (shape instanceof RegExp) {
    if (typeof value !== 'string' || !shape.test(value)) throw fault('is not valid')
  } else if (typeof shape === 'function') {
    const objection = objectionOf(shape, value)
    if (objection !== undefined) throw fault(objection)
  } else if (Array.isArray(shape)) {
    if (!Array.isArray(value)) throw fault('is not a list')
    value.forEach((item, index) => checkShape(item, shape[0], `${place}[${index}]`))
  } else {
    if (!isRecord(value)) throw fault('is not an object')
    for (const [key, fieldShape] of Object.entries(shape)) {
      const field = key.replace(/\?$/, '')
      if (field !== key && value[field] === undefined) continue
      checkShape(value[field], fieldShape as Shape, place ? `${place}.${field}` : field)
    }
  }
}

function objectionOf(check: (value: unknown) => unknown, value: unknown): string | undefined {
  try {
    return check(value) === false ? 'is not valid' : undefined
  } catch (error) {
    return `is not valid: ${(error as Error).message.replace(/\.$/, '')}`
  }
}

/** Throws with the line and the column. JSON.parse's own message often has neither. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    const at = soundLength(text)
    const lines = text.slice(0, at).split('\n')
    const cause = at === text.length ? 'it ends early' : `unexpected ${JSON.stringify(text[at])}`
    const place = `line ${lines.length}, column ${lines.at(-1)!.length + 1}`
    throw new Error(`it is not valid JSON: ${cause} at ${place}`)
  }
}

/** The length of the longest start of `text` that JSON could go on from. */
function soundLength(text: string): number {
  let [sound, broken] = [0, text.length + 1]
  while (broken - sound > 1) {
    const middle = (sound + broken) >>> 1
    if (canGoOn(text.slice(0, middle))) sound = middle
    else broken = middle
  }
  return sound
}

function canGoOn(start: string): boolean {
  try {
    JSON.parse(start)
    return true
  } catch (error) {
    const { message } = error as SyntaxError
    return message.startsWith('Unexpected end') || message.includes(`position ${start.length} `)
  }
}
