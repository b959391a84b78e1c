/** A port on the machine's loopback whose connections are served by the hub. */
import { once } from 'node:events'
import { createServer, type AddressInfo, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { SshConnection } from '../ssh/connection.ts'
import { forwardPort } from '../ssh/forward.ts'
import type { World } from '../world/world.ts'
import { forwardError } from './route.ts'
import type { Opening } from './tunnel.ts'

const LOOKS_FOR_LISTENER = 5
const PAUSE_MS = 200
const LIST_LISTENERS =
  'grep -h " 0A " /proc/net/tcp /proc/net/tcp6 || [ -r /proc/net/tcp ] || netstat -an'

/**
 * With `GatewayPorts yes`, sshd listens on every address whatever it was asked, and does not say
 * so. Therefore nothing is served until the machine's own table shows the loopback alone.
 */
export async function openReverse(
  world: World,
  connection: SshConnection,
  port: number,
  serve: (client: Socket) => void,
): Promise<Opening> {
  const machine = world.machine.name
  const values = { machine, port }
  if ((await listenersOn(world, port)).length > 0) throw inUseThere(machine, port)
  const gate = await openGate()
  let forward: Opening | undefined
  const close = async (): Promise<void> => {
    gate.close()
    await forward?.close()
  }
  try {
    forward = await forwardPort(connection, { flag: '-R', port, to: gate.address })
    const addresses = forward ? await awaitListeners(world, port) : []
    if (addresses.length === 0) {
      const advice =
        'choose one above 1023, or see AllowTcpForwarding and PermitListen in its sshd_config'
      throw forwardError(
        'forward-prohibited',
        `The sshd on ${machine} will not listen on port ${port}: ${advice}.`,
        values,
      )
    }
    if (!addresses.every(isLoopback)) {
      const advice = 'set GatewayPorts to no or clientspecified in its sshd_config'
      throw forwardError(
        'forward-exposed',
        `The sshd on ${machine} would open port ${port} to its whole network: ${advice}.`,
        values,
      )
    }
  } catch (error) {
    await close()
    throw error
  }
  gate.admit(serve)
  return { close }
}

export function inUseThere(machine: string, port: number): Error {
  const message = `Port ${port} is in use on ${machine}; choose another.`
  return forwardError('forward-remote-port-in-use', message, { machine, port })
}

interface Gate {
  address: { host: string; port: number }
  admit(serve: (client: Socket) => void): void
  close(): void
}

/** Where ssh delivers the connections. It turns them away until `admit`. */
async function openGate(): Promise<Gate> {
  const clients = new Set<Socket>()
  let serve = (client: Socket): void => void client.destroy()
  const server = createServer({ allowHalfOpen: true }, (client) => {
    clients.add(client)
    serve(client.on('close', () => clients.delete(client)))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    address: { host: '127.0.0.1', port: (server.address() as AddressInfo).port },
    admit: (next) => void (serve = next),
    close() {
      server.close()
      for (const client of clients) client.destroy()
    },
  }
}

async function awaitListeners(world: World, port: number): Promise<string[]> {
  for (let look = 1; ; look++) {
    const addresses = await listenersOn(world, port)
    if (addresses.length > 0 || look === LOOKS_FOR_LISTENER) return addresses
    await sleep(PAUSE_MS)
  }
}

async function listenersOn(world: World, port: number): Promise<string[]> {
  const { system } = await world.connect()
  const { stdout } = await world.bare.run(
    system.hasSh ? ['/bin/sh', '-c', LIST_LISTENERS] : ['netstat', '-an'],
  )
  return listeningAddresses(stdout.toString(), port)
}

/** From Linux's /proc/net/tcp, or from netstat, whose word for "listening" follows the language. */
export function listeningAddresses(table: string, port: number): string[] {
  const hexPort = port.toString(16).toUpperCase().padStart(4, '0')
  const inProc = `^ *\\d+: ([0-9A-F]+):${hexPort} `
  const inNetstat = `^ *tcp\\S* .*?(\\S+)[.:]${port} +(?:\\*\\.\\*|0\\.0\\.0\\.0:0|\\[::\\]:0) `
  const matches = table.matchAll(new RegExp(`${inProc}|${inNetstat}`, 'gim'))
  return Array.from(matches, ([, hex, text]) => hex ?? text ?? '')
}

/** /proc gives an address in the processor's byte order. */
function isLoopback(address: string): boolean {
  return /^(127\.0\.0\.1|0100007F|7F000001)$/.test(address)
}
