import { defineCommand } from '../command.ts'
import { note } from '../output.ts'
import { visitOwner } from './with-owner.ts'

export const serve = defineCommand({
  usage: '',
  help: `
Does Fleet's background work until Ctrl-C, as dsh web does while it runs: answers open invitations
and retries revokes. Enrolled machines need neither.`,
  run: () =>
    visitOwner(async (owner) => {
      // Everything that the owner holds lets the process end.
      const awake = setInterval(() => {}, 2 ** 30)
      await owner.keep().catch((error: unknown) => {
        clearInterval(awake)
        throw error
      })
      note('Serving. Press Ctrl-C to stop.')
      await new Promise(() => {})
    }),
})
