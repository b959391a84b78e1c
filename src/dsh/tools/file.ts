import { filesAt, type ListedName } from '../../transfer/named-files.ts'
import { counted } from '../../transfer/report.ts'
import { shownEndpoint } from './caller.ts'
import { checkRange, machineTool, type MachineTool } from './tool.ts'

const MAX_LINES = 2000
const MAX_LINE_CHARACTERS = 2000
const MAX_PAGE_CHARACTERS = 40_000
const VERBS = { read: 'Read', write: 'Write', list: 'List' }

export const fileTool: MachineTool = machineTool({
  name: 'machine_file',
  description: 'Read or write a text file, or list a folder, on a named machine.',
  parameters: {
    action: { type: 'string', required: true, enum: ['read', 'write', 'list'] },
    path: { type: 'string', required: true, description: 'name:path' },
    content: { type: 'string' },
    offset: { type: 'integer', description: 'First line, from 1' },
    limit: { type: 'integer' },
  },
  present: ({ action, path, content }) => ({
    card: 'generic',
    kind: action === 'write' ? 'edit' : 'read',
    title: `${VERBS[action]} ${path}`,
    ...(content !== undefined && { rawInput: content }),
  }),
  async run({ action, path, content, offset = 1, limit = MAX_LINES }, caller) {
    checkRange('offset', offset, 1, Number.MAX_SAFE_INTEGER)
    checkRange('limit', limit, 1, MAX_LINES)
    if (action === 'write' && content === undefined) throw new Error('To write, give content.')
    if (action !== 'write' && content) throw new Error('content goes with the action "write".')
    const endpoint = action === 'write' ? caller.destination(path) : caller.endpoint(path)
    await caller.approve([endpoint.world], `${VERBS[action]} ${shownEndpoint(endpoint)}`)

    const file = await filesAt(endpoint, caller.signal)
    if (action === 'read') {
      // One more character shows that a line goes on, and each takes up to three bytes.
      const maxLineLength = MAX_LINE_CHARACTERS + 1
      const maxBytes = 3 * (MAX_PAGE_CHARACTERS + maxLineLength)
      const text = await file.read({ first: offset, count: limit, maxLineLength, maxBytes })
      return pageOf(linesOf(text), offset, limit, true)
    }
    if (action === 'list')
      return pageOf((await file.list()).map(lineOf).sort(), offset, limit, false)
    await file.write(content!)
    return `Wrote ${counted(Buffer.byteLength(content!), 'byte')} to ${path}.`
  },
})

function lineOf({ name, isFolder, size }: ListedName): string {
  return isFolder ? `${name}/` : size === undefined ? name : `${name}\t${size}`
}

/** Stops reading as soon as the page is full. */
async function pageOf(
  lines: AsyncIterable<string> | string[],
  offset: number,
  limit: number,
  numbered: boolean,
): Promise<string> {
  const page: string[] = []
  let characters = 0
  let number = 0
  for await (const line of lines) {
    if (++number < offset) continue
    if (page.length === limit || characters > MAX_PAGE_CHARACTERS) {
      return [...page, `(More follows: use offset=${number}.)`].join('\n')
    }
    page.push(numbered ? `${number}: ${line}` : line)
    characters += line.length + 8
  }
  if (page.length > 0) return page.join('\n')
  if (number === 0) return '(Empty.)'
  throw new Error(`offset ${offset} is past the end, which is at ${number}.`)
}

/** Holds no more of a line than is shown, however long it is. */
async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  const shown = (line: string): string =>
    line.length > MAX_LINE_CHARACTERS
      ? `${line.slice(0, MAX_LINE_CHARACTERS).toWellFormed()}… (line cut)`
      : line.replace(/\r$/, '')
  let open = ''
  for await (const chunk of chunks) {
    const lines = (open + chunk).split('\n')
    open = lines.pop()!.slice(0, MAX_LINE_CHARACTERS + 1)
    yield* lines.map(shown)
  }
  if (open !== '') yield shown(open)
}
