/**
 * Which names of the hub `dsh web` answers to. From 0.2.1 they are no longer in `webRuntime`, and the
 * address that the server listens on counts without being listed.
 *
 * dsh: docs/upgrade-guide/v0.2.1-alpha.1/web-listener-trust-config/guide.md at 802da1f9
 */
import { isIPv6 } from 'node:net'
import type { Context } from '@deepseek-ai/cordis'

type Trust = { trustedHosts?: string[] } | undefined

export function trustedHosts(ctx: Context): string[] {
  const earlier = (ctx.get('webRuntime') as Trust)?.trustedHosts
  if (earlier) return earlier
  const listed = (ctx.get('webStartup') as Trust)?.trustedHosts ?? []
  const host = (ctx.get('webServer') as { host?: string } | undefined)?.host
  return host === undefined ? listed : [...listed, isIPv6(host) ? `[${host}]` : host]
}
