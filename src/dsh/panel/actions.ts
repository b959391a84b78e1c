/** All that the /fleet page can ask for. */
import { readAudit } from '../../fleet/audit.ts'
import type { Owner } from '../../owner/owner.ts'
import { addRelay, removeRelay } from '../../fleet/relay-setup.ts'
import { callFleet } from '../../fleet/service.ts'
import { isIncluded, setIncluded } from '../../fleet/ssh-include.ts'
import { parseSshCommandLine } from '../../ssh/command-line.ts'

export type Fields = Record<string, unknown>
export type PanelActions = ReturnType<typeof panelActions>

const AUDIT_ROWS = 100

export function panelActions(owner: Owner, home: string) {
  return {
    overview: async () => ({
      ...(await callFleet(owner, 'overview', {})),
      audit: readAudit(home, AUDIT_ROWS),
      included: isIncluded(home),
      now: Date.now(),
    }),
    addRelay: (fields: Fields) =>
      addRelay(owner, home, {
        ...parseSshCommandLine(text(fields, 'destination')),
        name: text(fields, 'name') || undefined,
      }),
    removeRelay: (fields: Fields) => removeRelay(owner, text(fields, 'name'), {}),
    invite: (fields: Fields) =>
      callFleet(owner, 'invite', {
        name: text(fields, 'name'),
        minutes: Number(fields['minutes'] ?? 10),
        preApproved: fields['preApproved'] === true,
      }),
    approve: (fields: Fields) =>
      callFleet(owner, 'approve', { code: text(fields, 'code'), name: text(fields, 'name') }),
    deny: (fields: Fields) => callFleet(owner, 'deny', { id: text(fields, 'id') }),
    revoke: (fields: Fields) => callFleet(owner, 'revoke', { name: text(fields, 'name') }),
    include: async (fields: Fields) => setIncluded(home, fields['included'] === true),
  }
}

function text(fields: Fields, name: string): string {
  const value = fields[name] ?? ''
  if (typeof value !== 'string') throw new Error(`"${name}" must be text.`)
  return value.trim()
}
