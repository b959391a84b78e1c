// One command for several sources, several machines, or both.
import { posix } from 'node:path'
import { splitAddress } from '../machines/address.ts'
import type { Machines } from '../machines/registry.ts'
import { isPattern, selectMachines, splitSelectors } from '../machines/select.ts'
import { mapLimited } from '../map-limited.ts'
import { copy, type CopyOptions, type CopyResult } from './copy.ts'
import type { Endpoint } from './endpoint.ts'
import { HUB } from './hub/site.ts'
import type { CopyProgress } from './send/meter.ts'

/** sshd drops logins once ten are pending, and allows a connection ten channels. */
const AT_ONCE = 8

export interface CopyRoute {
  from: Endpoint
  to: Endpoint
}

export interface FailedCopy {
  from: string
  to: string
  error: string
}

/** An operand, and the places that it stands for. */
export interface NamedPlaces {
  endpoints: Endpoint[]
  /** Whether it could have stood for several machines, however many it does. */
  isSelection: boolean
}

/** `web1,web2:/srv`, `web*:/srv` and `@web,!web3:/srv` stand for that path on each machine. */
export async function placesOf(
  text: string,
  machines: Machines,
  endpointOf: (text: string) => Endpoint | Promise<Endpoint>,
): Promise<NamedPlaces> {
  const { login, path } = splitAddress(text) ?? {}
  const selectors = login === undefined ? [] : splitSelectors(login)
  const hasPattern = selectors.some(isPattern)
  if (!hasPattern && !login?.includes(',')) {
    return { endpoints: [await endpointOf(text)], isSelection: false }
  }
  const names = hasPattern ? selectMachines(machines, selectors).map(({ name }) => name) : selectors
  const endpoints = [...new Set(names)].map(async (name) => endpointOf(`${name}:${path}`))
  return { endpoints: await Promise.all(endpoints), isSelection: true }
}

/**
 * Each source to each destination. Several sources go inside it under their own names, and those
 * of a selection of machines in a folder named after each machine.
 */
export function routesOf(sources: NamedPlaces[], destination: NamedPlaces): CopyRoute[] {
  const isContainer = sources.length > 1 || sources[0]!.isSelection
  const taken = new Map<string, Endpoint>()
  return sources.flatMap(({ endpoints, isSelection }) =>
    endpoints.flatMap((from) => {
      const folder = isSelection ? machineOf(from) : ''
      const leaf = posix.basename(from.world ? from.path : from.path.replaceAll('\\', '/'))
      if (isContainer && /^(~|\.{0,2})$/.test(leaf)) {
        throw new Error(`${shown(from)} has no name of its own to take: copy it by itself.`)
      }
      const rival = taken.get(`${folder}/${leaf}`.toLowerCase())
      if (rival) throw new Error(`${shown(rival)} and ${shown(from)} would land on one name.`)
      taken.set(`${folder}/${leaf}`.toLowerCase(), from)
      return destination.endpoints.map((to) => {
        const path = folder ? `${to.path}/${folder}` : to.path
        return { from, to: { ...to, path, isContainer } }
      })
    }),
  )
}

/** In the order given. One that fails does not stop the others. */
export async function copyAll(
  routes: CopyRoute[],
  options: CopyOptions,
): Promise<(CopyResult | FailedCopy)[]> {
  const total: CopyProgress = { bytes: 0, totalBytes: 0, files: 0, totalFiles: 0 }
  const keys = Object.keys(total) as (keyof CopyProgress)[]
  const results = await mapLimited(routes, AT_ONCE, async ({ from, to }) => {
    let counted: CopyProgress | undefined
    const onProgress = (progress: CopyProgress): void => {
      for (const key of keys) total[key] += progress[key] - (counted?.[key] ?? 0)
      counted = { ...progress }
      options.onProgress?.(total)
    }
    try {
      options.signal?.throwIfAborted()
      return await copy(from, to, { ...options, onProgress })
    } catch (error) {
      return { from: shown(from), to: shown(to), error: (error as Error).message }
    }
  })
  options.signal?.throwIfAborted()
  return results
}

const machineOf = ({ world }: Endpoint): string => world?.machine.name ?? HUB
const shown = (endpoint: Endpoint): string => `${machineOf(endpoint)}:${endpoint.path}`
