import { parseMachineSettings } from '../../machines/machine.ts'
import { Machines } from '../../machines/registry.ts'
import { checkTarget, nameFromLogin } from '../../machines/typed.ts'
import { parseSshWords, splitWords } from '../../ssh/command-line.ts'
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
    const name =
      typedLogin === undefined && /[@:\s]/.test(typedName) ? nameFromLogin(login) : typedName
    await checkTarget({ ...settings, name })

    const machines = new Machines()
    const machine = await machines.add(name, given)
    if (values.default) await machines.setDefault(machine.id)
    if (ignored.length > 0) {
      note(`Left out, as only a login of your own needs it: ${ignored.join(', ')}`)
    }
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
