/** Who was let in and shut out, and when: a line of JSON for each event. No secret goes here. */
import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs'
import { fleetPath } from './records.ts'

export type AuditEvent =
  | 'relay-added'
  | 'relay-removed'
  | 'invited'
  | 'invited-pre-approved'
  | 'cancelled'
  | 'expired'
  | 'requested'
  | 'reuse-refused'
  | 'wrong-code'
  | 'approved'
  | 'denied'
  | 'joined'
  | 'renamed'
  | 'updated'
  | 'revoked'
  | 'revoke-confirmed'

export interface AuditEntry {
  version: 1
  at: string
  event: AuditEvent
  subject: string
}

const ROTATE_BYTES = 1 << 20

export function audit(home: string, event: AuditEvent, subject: string, at = Date.now()): void {
  const path = fleetPath(home, 'audit.log')
  const entry: AuditEntry = { version: 1, at: new Date(at).toISOString(), event, subject }
  if (existsSync(path) && statSync(path).size > ROTATE_BYTES) renameSync(path, `${path}.1`)
  appendFileSync(path, `${JSON.stringify(entry)}\n`, { mode: 0o600 })
}

/** The newest first. */
export function readAudit(home: string, limit = Infinity): AuditEntry[] {
  const path = fleetPath(home, 'audit.log')
  return [`${path}.1`, path]
    .flatMap((file) => (existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []))
    .filter((line) => line !== '')
    .slice(-limit)
    .flatMap(parseEntry)
    .reverse()
}

function parseEntry(line: string): AuditEntry[] {
  try {
    // A full disk can leave half an entry, which must not hide the one that follows it.
    return [JSON.parse(line.slice(line.lastIndexOf('{"version"'))) as AuditEntry]
  } catch {
    return []
  }
}
