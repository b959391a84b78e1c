import { readFile } from 'node:fs/promises'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import type { SshConfig } from './config.ts'

/** ssh's log cuts a file's name here. */
const LOGGED_NAME_BYTES = 200

/**
 * The text of the same configuration, but sending none of the hub's environment; `undefined` if it
 * sends none already. Only a later line can take a SendEnv back, and ssh reads its command line
 * first. Hiding the variables from ssh instead would hide them from a ProxyCommand too.
 */
export async function configWithoutSendEnv(
  { options, debugLog }: SshConfig,
  sshArgs: readonly string[],
): Promise<Buffer | undefined> {
  if (!options.has('sendenv')) return undefined
  const files = topLevelFiles(debugLog).map((logged) => pathOf(logged, sshArgs))
  const texts = await Promise.all(files.map((file) => readFile(file)))
  const endOfFile = Buffer.from('\nMatch all\n')
  return Buffer.concat([...texts.flatMap((text) => [text, endOfFile]), Buffer.from('SendEnv -*\n')])
}

/** Those that ssh read of its own accord, rather than through Include. */
function topLevelFiles(debugLog: string): string[] {
  const readings = /( Including file .*\r?\n)?^debug1: Reading configuration data (.*)$/gm
  const files = [...debugLog.matchAll(readings)].flatMap(([, included, file = '']) =>
    included ? [] : [file],
  )
  return [...new Set(files)]
}

/** Undoes the log's escapes, and its cut. */
function pathOf(logged: string, sshArgs: readonly string[]): string | Buffer {
  const unescaped = logged.replaceAll(/\\(\\|[0-3][0-7]{2})/g, (_, code: string) =>
    code === '\\' ? code : String.fromCharCode(Number.parseInt(code, 8)),
  )
  const name = Buffer.from(unescaped, 'latin1')
  if (name.length < LOGGED_NAME_BYTES) return name
  const candidates = [...sshArgs.toReversed(), join(userInfo().homedir, '.ssh', 'config')]
  return candidates.find((path) => Buffer.from(path).indexOf(name) === 0) ?? name
}
