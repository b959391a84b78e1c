/** Brings a machine up to date, by having it join again. It keeps its identity and its commands. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { packagedText } from '../packaged.ts'
import { lastLine } from '../printable.ts'
import { FleetError } from './errors.ts'
import type { Fleet } from './fleet.ts'
import { endInvite, invite } from './invitations.ts'
import type { JoinLines } from './join-scripts.ts'
import { findMember } from './members.ts'
import { isLive, type Member } from './records.ts'
import { machineAlias, sshConfigPath } from './ssh-config.ts'

const PATIENCE_MS = 120_000
const MAX_OUTPUT = 4096

export async function updateMachine(fleet: Fleet, nameOrId: string): Promise<void> {
  const { ledger, status } = fleet
  const member = findMember(ledger, nameOrId)
  const machine = ledger.nameOf(member)
  const { id, lines } = await invite(fleet, { relay: member.relay }, member.id)
  // The script cuts the very connection that runs it, so a failure counts only before it has begun.
  const failure = await runLine(ledger.home, member, lines)
  const hasBegun = (): boolean => ledger.invite(id).state !== 'open'
  if (failure === undefined || hasBegun()) {
    await ledger.until(() => !isLive(ledger.invite(id)), PATIENCE_MS)
  }
  if (!hasBegun()) {
    await endInvite(ledger, id, 'cancelled')
    throw new FleetError('fleet-update-failed', { machine, detail: failure ?? 'no answer' })
  }
  if (ledger.invite(id).state !== 'joined' || !status.isOnline(member.id)) {
    throw new FleetError('fleet-update-unconfirmed', { machine })
  }
  // In turn, so that the log has it after the join.
  await ledger.queue.run(() => ledger.audit('updated', machine))
}

/** Its last complaint, or undefined if it ended well. On stdin, the token is in no process list. */
async function runLine(home: string, member: Member, lines: JoinLines) {
  const [command, input] = /\bWindows\b/.test(member.os)
    ? ['powershell -NoProfile -NonInteractive -Command -', outsideSession(lines.windows)]
    : ['sh', lines.posix]
  const options = ['-F', sshConfigPath(home), '-o', 'BatchMode=yes', '-o', 'ServerAliveInterval=5']
  const child = spawn('ssh', [...options, machineAlias(member.id), command], {
    stdio: ['pipe', 'ignore', 'pipe'],
    timeout: PATIENCE_MS,
    windowsHide: true,
  })
  let said = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    said = (said + text).slice(-MAX_OUTPUT)
  })
  child.stdin.on('error', () => {}).end(`${input}\n`)
  const [code] = (await once(child, 'close')) as [number | null]
  if (code === 0) return undefined
  return lastLine(/^farhand: (.*)/m.exec(said)?.[1] ?? said) || 'no answer'
}

function outsideSession(line: string): string {
  const encoded = Buffer.from(line, 'utf16le').toString('base64')
  return packagedText('relay/detach.ps1').replace('ENCODED_LINE', encoded)
}
