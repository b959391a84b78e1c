import { parseMachineSettings } from '../../machines/machine.ts'
import { Machines } from '../../machines/registry.ts'
import { checkTarget, nameFromLogin, withPlace } from '../../machines/typed.ts'
import { parseSshWords } from '../../ssh/command-line.ts'
import { joinWords, splitWords } from '../../ssh/words.ts'
import { defineCommand } from '../command.ts'
import { note } from '../output.ts'
import { parseAssignments } from './assignments.ts'

export const add = defineCommand({
  usage: '<name> [<login>] [options] [-- <ssh options>]',
  help: `
Saves a machine, without connecting to it. The login is an ssh alias, user@host[:port] or a whole
ssh command in quotes. Without one, the name is the login too. A remote command or a
RemoteCommand that leads into a container, another account or an allocation is followed.

  -p, --port <port>
  -i, --identity <file>   The private key
  --set <key=value>       Any machine setting; see \`farhand set --help\`
  --default               Make it the default machine

  farhand add devbox
  farhand add gpu me@10.0.0.5 -p 2222
  farhand add lab "ssh -J bastion me@lab7"
  farhand add app "ssh -t web docker exec -it app bash"
  farhand add deploy web --set enter="sudo -u deploy"`,
  options: {
    port: { type: 'string', short: 'p' },
    identity: { type: 'string', short: 'i' },
    set: { type: 'string', multiple: true, default: [] },
    default: { type: 'boolean' },
  },
  operands: [1, 2],
  takesRest: true,
  async run({ values, operands: [typedName = '', typedLogin], rest, report }) {
    const chosen = parseAssignments(values.set)
    // After `--` comes a whole command, or else options for the login.
    const restIsCommand = typedLogin === undefined && /^[^-]/.test(rest[0] ?? '')
    const words = restIsCommand ? rest : splitWords(typedLogin ?? typedName)
    const { login, enter, ...pasted } = parseSshWords(words, { hasEnter: 'enter' in chosen })
    const options = parseSshWords([
      'ssh',
      ...(values.port === undefined ? [] : ['-p', values.port]),
      ...(values.identity === undefined ? [] : ['-i', values.identity]),
      ...(restIsCommand ? [] : rest),
      login,
    ])
    const sshArgs = [...options.sshArgs, ...pasted.sshArgs]
    const ignored = [...options.ignored, ...pasted.ignored]
    if (typeof chosen['sshArgs'] === 'string') sshArgs.push(...splitWords(chosen['sshArgs']))
    const given = await withPlace({ login, ...(enter.length > 0 && { enter }), ...chosen, sshArgs })
    const name =
      typedLogin === undefined && /[@:\s]/.test(typedName) ? nameFromLogin(login) : typedName
    await checkTarget({ ...parseMachineSettings(given), name })

    const machines = new Machines()
    const machine = await machines.add(name, given)
    if (values.default) await machines.setDefault(machine.id)
    if (ignored.length > 0) {
      note(`Left out, as only a login of your own needs it: ${ignored.join(', ')}`)
    }
    const place = machine.enter.length > 0 ? `, entered by \`${joinWords(machine.enter)}\`` : ''
    report(
      machine,
      `Added ${machine.name}${place}. Check it with \`farhand doctor ${machine.name}\`.`,
    )
  },
})
