/** A port on the hub that leads to the machine. */
import { once } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import type { SshConnection } from '../ssh/connection.ts'
import { forwardPort } from '../ssh/forward.ts'
import { destinationText, forwardError, type Destination } from './route.ts'
import type { Opening } from './tunnel.ts'

/** Checks that a port is free; 0 finds one that is. */
export async function freeLocalPort(port: number): Promise<number> {
  const server = createServer().listen(port, '127.0.0.1')
  try {
    await once(server, 'listening')
    return (server.address() as AddressInfo).port
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') throw inUse(port)
    const message = `Port ${port} needs privileges on this computer; choose another.`
    throw forwardError('forward-port-privileged', message, { port })
  } finally {
    server.close()
  }
}

export async function openLocal(
  connection: SshConnection,
  machine: string,
  { port, to }: { port: number; to: Destination },
  isFirst: boolean,
): Promise<Opening> {
  const forward = await forwardPort(connection, { flag: '-L', port, to })
  if (!forward) throw inUse(port)
  if (!isFirst || !(await forward.isProhibited())) return forward
  await forward.close()
  throw forwardError(
    'forward-prohibited',
    `The sshd on ${machine} does not allow forwarding to ${destinationText(to)}: ` +
      "see AllowTcpForwarding and PermitOpen in its sshd_config, and the key's options.",
    { machine },
  )
}

export function inUse(port: number): Error {
  const message = `Port ${port} is in use on this computer; choose another.`
  return forwardError('forward-port-in-use', message, { port })
}
