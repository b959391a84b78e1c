/**
 * Calls between processes of one user: one connection a call, one line of JSON each way. The owner
 * sends a blank as it begins, so a call that got nothing at all can safely be made again.
 */
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { lstatSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { createConnection, createServer, type Socket } from 'node:net'
import { dirname } from 'node:path'
import { createInterface } from 'node:readline'
import { finished } from 'node:stream/promises'
import { CodedError, errorOf, faultOf, type Fault } from '../coded-error.ts'

export interface Callee {
  takesCalls(): boolean
  run(method: string, params: unknown, callerGone: AbortSignal): Promise<unknown>
}

export interface OwnerSocket {
  path: string
  /** Stops listening, and hangs up on those who only watch for that. */
  close(): Promise<void>
}

const WINDOWS = process.platform === 'win32'

export async function listen(callee: Callee): Promise<OwnerSocket> {
  // Not under $DSH_HOME or $TMPDIR: either can be too long for a socket's name.
  const path = WINDOWS
    ? `\\\\.\\pipe\\farhand-${randomUUID()}`
    : `${await mkdtemp('/tmp/farhand-owner-')}/socket`
  const callers = new Set<Socket>()
  const server = createServer((socket) => {
    callers.add(socket.unref())
    socket.on('close', () => callers.delete(socket))
    void answer(socket, callee)
  })
  await once(server.listen(path).unref(), 'listening')
  return {
    path,
    async close() {
      server.close()
      for (const socket of callers) socket.end()
      await removeSocket(path)
    },
  }
}

export async function removeSocket(path: string): Promise<void> {
  if (isOurs(path)) await rm(dirname(path), { recursive: true, force: true })
}

/** Undefined when nobody listens there. */
export async function connect(path: string): Promise<Socket | undefined> {
  if (!WINDOWS && !isOurs(path)) return undefined
  return new Promise((resolve, reject) => {
    const socket = createConnection(path, () => resolve(socket))
    socket.on('error', (error: NodeJS.ErrnoException) => {
      if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET'].includes(error.code ?? '')) resolve(undefined)
      else reject(error)
    })
  })
}

/** Undefined when the owner did not begin the call. */
export async function ask(
  socket: Socket,
  method: string,
  params: unknown,
): Promise<{ value?: unknown } | undefined> {
  let text = ''
  socket.setEncoding('utf8').on('data', (chunk: string) => (text += chunk))
  socket.write(`${JSON.stringify({ method, params })}\n`)
  await finished(socket).catch(() => {})
  if (text === '') return undefined
  if (!text.endsWith('\n')) {
    throw new CodedError(
      'owner-ended',
      `The process that owns this hub ended during "${method}". Check the outcome.`,
    )
  }
  const reply = JSON.parse(text) as { value?: unknown; fault?: Fault }
  if (reply.fault !== undefined) throw errorOf(reply.fault)
  return reply
}

/** Once an owner has gone, any user can make a folder of the same name, and pose as one. */
function isOurs(path: string): boolean {
  if (!/^\/tmp\/farhand-owner-\w+\/socket$/.test(path)) return false
  const folder = lstatSync(dirname(path), { throwIfNoEntry: false })
  return folder !== undefined && folder.uid === process.geteuid?.()
}

async function answer(socket: Socket, callee: Callee): Promise<void> {
  const gone = new AbortController()
  socket.on('error', () => socket.destroy()).on('close', () => gone.abort())
  const line = await firstLine(socket)
  if (line === undefined || !callee.takesCalls()) return void socket.end()
  socket.write(' ')
  try {
    const { method, params } = JSON.parse(line) as { method: string; params: unknown }
    socket.end(`${JSON.stringify({ value: await callee.run(method, params, gone.signal) })}\n`)
  } catch (error) {
    socket.end(`${JSON.stringify({ fault: faultOf(error) })}\n`)
  }
}

function firstLine(socket: Socket): Promise<string | undefined> {
  return new Promise((resolve) => {
    createInterface({ input: socket })
      .once('line', resolve)
      .on('error', () => resolve(undefined))
    socket.once('close', () => resolve(undefined))
  })
}
