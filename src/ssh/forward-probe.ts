import { once } from 'node:events'
import { connect } from 'node:net'

/** A refusal takes one round trip. A server that keeps the connection open is not waited for. */
const PATIENCE_MS = 3000

/**
 * sshd gives its verdict on a forward only when a connection is made, and ssh tells only its log.
 * So this makes one, and sends nothing.
 */
export async function isProhibited(
  localPort: number,
  log: () => Promise<string>,
): Promise<boolean> {
  const readLog = (): Promise<string> => log().catch(() => '')
  const before = await readLog()
  const socket = connect(localPort, '127.0.0.1').end().resume()
  await once(socket, 'close', { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {})
  socket.destroy()
  return (await readLog()).includes('open failed: administratively prohibited', before.length)
}
