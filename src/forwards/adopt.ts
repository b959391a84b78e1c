import type { Machine } from '../machines/machine.ts'
import { resolveSshConfig } from '../ssh/config.ts'
import { parseDestination, parsePort, type Route } from './route.ts'

export interface Adoption {
  routes: Route[]
  /** Each line that cannot be taken over, with the reason. */
  passedOver: string[]
}

/** The RemoteForward lines of a machine's ssh alias, which our own logins set aside. */
export async function remoteForwardsOf(machine: Machine): Promise<Adoption> {
  const adoption: Adoption = { routes: [], passedOver: [] }
  for (const line of (await resolveSshConfig(machine)).all('remoteforward')) {
    const [, bound, port, to = ''] = /^(?:\[(.*?)\]:)?([1-9]\d*) (.+)$/.exec(line) ?? []
    const passOver = (reason: string): void =>
      void adoption.passedOver.push(`RemoteForward ${line}: ${reason}`)
    if (port === undefined) passOver('only a fixed port can be opened there')
    else if (bound !== undefined && !/^(localhost|127\.0\.0\.1)$/.test(bound))
      passOver("it is not on the machine's loopback")
    else if (to === '[socks]:0')
      passOver('a SOCKS proxy would lead into this computer; use --proxy')
    else adoption.routes.push({ kind: 'reverse', port: parsePort(port), to: parseDestination(to) })
  }
  return adoption
}
