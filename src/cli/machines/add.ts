import { existsSync } from 'node:fs'
import { parseMachineSettings } from '../../machines/machine.ts'
import { Machines } from '../../machines/registry.ts'
import { parseSshWords, splitWords } from '../../ssh/command-line.ts'
import { resolveSshConfig } from '../../ssh/config.ts'
import { defineCommand } from '../command.ts'
import { note } from '../output.ts'
import { parseAssignments } from './assignments.ts'

export const add = defineCommand({
  usage: '<name> [<login>] [options] [-- <ssh options>]',
  help: `
Saves a machine, without connecting to it. The login is an ssh alias, user@host[:port] or a whole
ssh command in quotes. Without one, the name is the login too.

  -p, --port <port>
  -i, --identity <file>   The private key
  --set <key=value>       Any machine setting; see \`farhand set --help\`
  --default               Make it the default machine

  farhand add devbox
  farhand add gpu me@10.0.0.5 -p 2222
  farhand add lab "ssh -J bastion me@lab7"`,
  options: {
    port: { type: 'string', short: 'p' },
    identity: { type: 'string', short: 'i' },
    set: { type: 'string', multiple: true, default: [] },
    default: { type: 'boolean' },
  },
  operands: [1, 2],
  takesRest: true,
  async run({ values, operands: [typedName = '', typedLogin], rest, report }) {
    const { login, sshArgs, ignored } = parseSshWords([
      ...(values.port === undefined ? [] : ['-p', values.port]),
      ...(values.identity === undefined ? [] : ['-i', values.identity]),
      ...sshWords(typedName, typedLogin, rest),
    ])
    const chosen = parseAssignments(values.set)
    if (typeof chosen['sshArgs'] === 'string') sshArgs.push(...splitWords(chosen['sshArgs']))
    const given = { login, ...chosen, sshArgs }
    const settings = parseMachineSettings(given)
    const name = typedLogin === undefined && /[@:\s]/.test(typedName) ? hostOf(login) : typedName
    assertKeysExist(settings.sshArgs)
    await resolveSshConfig({ ...settings, name })

    const machines = new Machines()
    const machine = await machines.add(name, given)
    if (values.default) await machines.setDefault(machine.id)
    if (ignored.length > 0)
      note(`Left out, as only a login of your own needs it: ${ignored.join(', ')}`)
    report(machine, `Added ${machine.name}. Check it with \`farhand doctor ${machine.name}\`.`)
  },
})

/** What would follow `ssh` on a command line. */
function sshWords(name: string, login: string | undefined, rest: string[]): string[] {
  if (login === undefined && rest[0] === 'ssh') return rest.slice(1)
  const words = splitWords(login ?? name)
  if (words[0] === 'ssh' && words.length > 1) return [...rest, ...words.slice(1)]
  return [...rest, ...(words.some((word) => word.startsWith('-')) ? words : [login ?? name])]
}

function hostOf(login: string): string {
  const host = login.replace(/^(ssh:\/\/)?(.*@)?\[?/, '').replace(/\]?(:\d+)?\/?$/, '')
  return host.replaceAll(/:+/g, '-').replace(/^-/, 'ip6-')
}

/** ssh would only warn, and then fail to log in for no clear reason. */
function assertKeysExist(sshArgs: readonly string[]): void {
  const keys = sshArgs.filter((word, at) => sshArgs[at - 1] === '-i' && !/[%$]/.test(word))
  const missing = keys.find((key) => !existsSync(key))
  if (missing) throw new Error(`There is no key file at ${missing}.`)
}
