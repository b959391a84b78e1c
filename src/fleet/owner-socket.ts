/** Calls between processes of one user: one connection a call, one line of JSON each way. */
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { createConnection, createServer, type Socket } from 'node:net'
import { randomUUID } from 'node:crypto'
import { dirname } from 'node:path'
import { createInterface } from 'node:readline'

export type Dispatch = (method: string, params: unknown, signal: AbortSignal) => Promise<unknown>

export interface OwnerSocket {
  path: string
  /** Stops listening, and hangs up on those who only watch for that. */
  close(): Promise<void>
}

export async function listen(dispatch: Dispatch): Promise<OwnerSocket> {
  const windows = process.platform === 'win32'
  // Not under $DSH_HOME or $TMPDIR: either can be too long for a socket's name.
  const path = windows
    ? `\\\\.\\pipe\\farhand-${randomUUID()}`
    : `${await mkdtemp('/tmp/farhand-owner-')}/socket`
  const callers = new Set<Socket>()
  const server = createServer((socket) => {
    callers.add(socket.unref())
    socket.on('close', () => callers.delete(socket))
    void answer(socket, dispatch)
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
  if (!/^\/tmp\/farhand-owner-\w+\/socket$/.test(path)) return
  await rm(dirname(path), { recursive: true, force: true })
}

/** Undefined when nobody listens there. */
export function connect(path: string): Promise<Socket | undefined> {
  return new Promise((resolve, reject) => {
    const socket = createConnection(path, () => resolve(socket))
    socket.on('error', (error: NodeJS.ErrnoException) => {
      if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET'].includes(error.code ?? '')) resolve(undefined)
      else reject(error)
    })
  })
}

export async function ask(socket: Socket, method: string, params: unknown): Promise<unknown> {
  socket.write(`${JSON.stringify({ method, params })}\n`)
  const line = await firstLine(socket)
  socket.destroy()
  if (line === undefined) {
    throw new Error(`The process that owns this hub ended during "${method}". Check the outcome.`)
  }
  const reply = JSON.parse(line) as { value?: unknown; error?: string }
  if (reply.error !== undefined) throw new Error(reply.error)
  return reply.value
}

async function answer(socket: Socket, dispatch: Dispatch): Promise<void> {
  const gone = new AbortController()
  socket.on('error', () => socket.destroy()).on('close', () => gone.abort())
  const line = await firstLine(socket)
  if (line === undefined) return
  try {
    const { method, params } = JSON.parse(line) as { method: string; params: unknown }
    socket.end(`${JSON.stringify({ value: await dispatch(method, params, gone.signal) })}\n`)
  } catch (error) {
    socket.end(`${JSON.stringify({ error: (error as Error).message })}\n`)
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
