// Between the boxes of the machine form and a machine's settings.
import { parsePort } from '../../forwards/route.ts'
import {
  type Machine,
  MachineError,
  type MachineSettings,
  parseGivenSettings,
} from '../../machines/machine.ts'
import { parseSshCommandLine } from '../../ssh/command-line.ts'
import { splitLogin, type SshTarget } from '../../ssh/target.ts'
import { joinWords } from '../../ssh/words.ts'
import { BLANK_DRAFT, differs, type Draft } from './protocol.ts'

const LOGIN_BOXES = ['host', 'user', 'port', 'key', 'options'] as const
/** Each holds the setting of its name, as `farhand set` takes it. */
const SETTING_BOXES = ['enter', 'tags', 'writable', 'passEnv', 'confinement'] as const

export function draftOf(machine: Machine): Draft {
  const { id, name, confinement, enter, tags, writable, passEnv } = machine
  return {
    ...BLANK_DRAFT,
    ...loginBoxes(machine),
    id,
    name,
    confinement,
    enter: joinWords(enter),
    tags: tags.join(', '),
    writable: writable.join(', '),
    passEnv: passEnv.join(', '),
  }
}

/** The boxes that were edited since the form was `opened`, laid over what is saved by now. */
export function withEdits(saved: Draft, opened: Draft, draft: Draft): Draft {
  const edits = Object.entries(draft).filter(([box, text]) => text !== opened[box as keyof Draft])
  return { ...saved, ...Object.fromEntries(edits) }
}

/** Spreads what was typed or pasted in the host box over the other boxes. */
export function spread(draft: Draft): Draft {
  const typed = draft.host.trim()
  if (!/\s/.test(typed)) {
    const { host, user = draft.user, port = draft.port } = splitLogin(typed)
    return { ...draft, host, user, port }
  }
  const command = parseSshCommandLine(typed, { hasEnter: draft.enter !== '' })
  // A command says all about a login, so nothing of an earlier one stays.
  return { ...draft, ...loginBoxes(command), enter: draft.enter || joinWords(command.enter) }
}

/** The settings in which a draft, once spread, differs from the `saved` one. */
export function changesOf(draft: Draft, saved?: Draft): Partial<MachineSettings> {
  const changed = SETTING_BOXES.filter((box) => draft[box] !== (saved ?? BLANK_DRAFT)[box])
  return parseGivenSettings({
    ...Object.fromEntries(changed.map((box) => [box, draft[box]])),
    ...((!saved || differs(draft, saved, LOGIN_BOXES)) && loginOf(draft)),
  })
}

/** `me@host:2222` */
export function addressOf(target: Pick<SshTarget, 'login' | 'sshArgs'>): string {
  const { user, host, port } = loginBoxes(target)
  const place = port ? `${host.includes(':') ? `[${host}]` : host}:${port}` : host
  return user ? `${user}@${place}` : place
}

function loginOf({ host, options, ...boxes }: Draft): Pick<SshTarget, 'login' | 'sshArgs'> {
  if (!host) throw new MachineError('no-login', 'Give a host name, an ssh alias or an ssh command.')
  const [user, port, key] = [boxes.user.trim(), boxes.port.trim(), boxes.key.trim()]
  return {
    login: user ? `${user}@${host}` : host,
    sshArgs: [
      ...(port ? ['-p', String(parsePort(port))] : []),
      ...(key ? ['-i', key.replace(/^(["'])(.*)\1$/, '$2')] : []),
      ...(parseGivenSettings({ sshArgs: options }).sshArgs ?? []),
    ],
  }
}

function loginBoxes({
  login,
  sshArgs,
}: Pick<SshTarget, 'login' | 'sshArgs'>): Pick<Draft, (typeof LOGIN_BOXES)[number]> {
  const { user = '', host, port = '' } = splitLogin(login)
  const others = [...sshArgs]
  const take = (option: string): string | undefined =>
    others.includes(option) ? others.splice(others.indexOf(option), 2)[1] : undefined
  const taken = { user: take('-l') ?? user, port: take('-p') ?? port, key: take('-i') ?? '' }
  return { host, ...taken, options: joinWords(others) }
}
