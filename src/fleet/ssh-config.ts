/** The ssh_config through which farhand, and plain ssh if the user includes it, reach the fleet. */
import { existsSync, readFileSync } from 'node:fs'
import type { Machines } from '../machines/registry.ts'
import { withLock } from '../machines/lock.ts'
import { writePrivateFile } from '../local-files.ts'
import { packagedText } from '../packaged.ts'
import { shellQuote } from '../shell-quote.ts'
import { keyPath, RELAY_KEY } from './keys.ts'
import { fleetPath, type Member, recordsFile, type Relay } from './records.ts'

export function sshConfigPath(home: string): string {
  return fleetPath(home, 'ssh_config')
}

/** By id, so that a rename changes neither the registry's login nor the pinned host key. */
export function machineAlias(id: string): string {
  return `farhand-${id}`
}

export function relayAlias(name: string): string {
  return `farhand-relay-${name}`
}

/** Any process may call this: the files follow from the records and the registry. */
export async function writeSshConfig(machines: Machines): Promise<void> {
  const { home } = machines
  const file = recordsFile(home)
  if (!existsSync(file.path)) return
  await withLock(`${sshConfigPath(home)}.lock`, () => {
    const { relays, members } = file.read()
    const names = new Map(machines.list().map(({ id, name }) => [id, name]))
    replaceIfChanged(fleetPath(home, 'known_hosts'), [
      ...relays.map(({ name, hostKey }) => `${relayAlias(name)} ssh-ed25519 ${hostKey}`),
      ...members.map(({ id, hostKey }) => `${machineAlias(id)} ssh-ed25519 ${hostKey}`),
    ])
    // A copy, because the package moves when it is upgraded.
    replaceIfChanged(fleetPath(home, 'hop.sh'), [packagedText('src/fleet/hop.sh').trimEnd()])
    replaceIfChanged(sshConfigPath(home), [
      '# Written by farhand, which overwrites any change.',
      ...relays.map((relay) => relayBlock(home, relay)),
      ...members.map((member) => machineBlock(home, member, names.get(member.id))),
    ])
  })
}

/** A word of an ssh_config. Windows takes forward slashes, which need no escape. */
export function configPath(path: string): string {
  return configWord(process.platform === 'win32' ? path.replaceAll('\\', '/') : path)
}

function relayBlock(home: string, { name, address, port }: Relay): string {
  return block([relayAlias(name)], {
    HostName: address,
    Port: port,
    User: 'farhand-hub',
    ...pinned(home, relayAlias(name), RELAY_KEY),
    // A tenth of the default's work. The session inside makes its own, stronger, exchange.
    KexAlgorithms: 'curve25519-sha256',
    BatchMode: 'yes',
    ExitOnForwardFailure: 'yes',
    ConnectTimeout: 10,
    ServerAliveInterval: 5,
    ServerAliveCountMax: 4,
  })
}

function machineBlock(home: string, member: Member, name = member.firstName): string {
  const hop =
    process.platform === 'win32'
      ? `ssh -F "${sshConfigPath(home)}"`
      : `/bin/sh ${shellQuote(fleetPath(home, 'hop.sh'))}`
  return block([name, name.toLowerCase(), machineAlias(member.id)], {
    // Never looked up, and unlike the name it cannot come to mean another machine.
    HostName: machineAlias(member.id),
    User: configWord(member.user),
    ProxyCommand: `${withoutTokens(hop)} -W 127.77.0.1:${member.slot} ${relayAlias(member.relay)}`,
    ...pinned(home, machineAlias(member.id), member.id),
  })
}

/** Said in full, so that no `Host *` in the file that includes this one can loosen it. */
function pinned(home: string, alias: string, key: string): Record<string, string> {
  return {
    HostKeyAlias: alias,
    UserKnownHostsFile: configPath(withoutTokens(fleetPath(home, 'known_hosts'))),
    StrictHostKeyChecking: 'yes',
    CheckHostIP: 'no',
    UpdateHostKeys: 'no',
    IdentityFile: configPath(withoutTokens(keyPath(home, key))),
    IdentitiesOnly: 'yes',
    PreferredAuthentications: 'publickey',
    ForwardAgent: 'no',
    ForwardX11: 'no',
  }
}

function block(aliases: string[], options: Record<string, string | number>): string {
  const lines = Object.entries(options).map(([keyword, value]) => `\n  ${keyword} ${value}`)
  return `\nHost ${[...new Set(aliases)].join(' ')}${lines.join('')}`
}

/** A lone backslash stays as it is, in every version of ssh. */
function configWord(text: string): string {
  return `"${text.replace(/"|\\(?=[\\"']|$)/g, '\\$&')}"`
}

function withoutTokens(path: string): string {
  return path.replaceAll('%', '%%')
}

function replaceIfChanged(path: string, lines: string[]): void {
  const text = `${lines.join('\n')}\n`
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writePrivateFile(path, text)
}
