import { readAudit } from '../../fleet/audit.ts'
import { farhandHome } from '../../machines/state.ts'
import { defineCommand } from '../command.ts'
import { table } from '../output.ts'

export const audit = defineCommand({
  usage: '',
  help: "Prints Fleet's audit log, the oldest event first.",
  async run({ report }) {
    const entries = readAudit(farhandHome()).reverse()
    const rows = entries.map(({ at, event, subject }) => [at, event, subject])
    report(entries, table(rows) || 'Nothing has happened yet.')
  },
})
