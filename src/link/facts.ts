import { expandHome } from '../expand-home.ts'
import type { Reply } from './frames.ts'
import { choosePlatform, TOOL_SETS, type Platform } from './platform.ts'

/** What a machine says about itself when a lane starts. */
export interface Facts {
  system: Platform
  /** For people. What depends on it is in `system`. */
  os: string
  arch: string
  hostname: string
  user: string
  home: string
  shell: string
  /** Real paths. */
  tempDirs: string[]
  /** The private folder of this account, or nothing where no folder is writable. */
  stateDir: string | undefined
  /** Within `stateDir`: commands' output and spills, which the model may read. */
  outputDir: string | undefined
  /** What sshd and the login shell gave this connection. */
  environment: Record<string, string>
}

/** A path on the machine as a person types it: absolute, from `~`, or relative to `from`. */
export function pathOn({ system, home }: Facts, typed = '~', from = home): string {
  return system.paths.resolve(from, expandHome(typed, home, system.paths.sep))
}

/** For what is kept in a home folder, which several hosts may share. */
export const hostFileName = ({ hostname }: Facts): string => hostname.replaceAll(/[^\w-]/g, '_')

export interface Greeting {
  facts: Facts
  /** What the next lane needs to retire this one. */
  identity: { pid: string; start: string; boot: string }
  /** The folder from the last lane was still there, and so are its jobs. */
  stateKept: boolean
  /** The far side can gzip its replies and take gzipped payloads. */
  packs: boolean
}

export function readGreeting(reply: Reply, setting: Platform['name'] | 'auto'): Greeting {
  const identity = { pid: reply.text(), start: reply.text(), boot: reply.text() }
  const [stateDir, outputDir] = [reply.text() || undefined, reply.text() || undefined]
  const [stateKept, packs] = [reply.text() !== '', reply.text() !== '']
  // These reach the prompt and the page.
  const label = (): string => reply.text().replaceAll(/\p{C}/gu, '').slice(0, 255)
  const [os, arch, hostname, user, toolSet] = [label(), label(), label(), label(), label()]
  const tools = TOOL_SETS.find((known) => known === toolSet) ?? 'busybox'
  const system = choosePlatform(os, tools, setting)
  const facts: Facts = {
    system,
    os,
    arch,
    hostname,
    user,
    home: reply.text() || '/',
    shell: reply.text() || '/bin/sh',
    tempDirs: [...new Set([reply.text(), reply.text()])].filter((dir) => dir !== '' && dir !== '/'),
    stateDir,
    outputDir,
    environment: {},
  }
  return { facts, identity, stateKept, packs }
}

/** Parses `env -0`, or plain `env` from a system too old for that. */
export function parseEnvironment(text: string): Record<string, string> {
  const entries = text.includes('\0') ? text.split('\0') : text.trimEnd().split(/\n(?=\w+=)/)
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const equals = entry.indexOf('=')
      return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : []
    }),
  )
}
