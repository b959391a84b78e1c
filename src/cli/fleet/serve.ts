import { becomeOwner } from '../../dsh/hub-owner.ts'
import { defineCommand } from '../command.ts'
import { note } from '../output.ts'
import { visitOwner } from './with-owner.ts'

export const serve = defineCommand({
  usage: '',
  help: `
Does Fleet's background work until Ctrl-C, as dsh web does while it runs: answers open invitations,
retries revokes and holds saved forwards. Enrolled machines need neither.`,
  run: () =>
    visitOwner(async (_owner, hub) => {
      // Everything that the owner holds lets the process end.
      const awake = setInterval(() => {}, 2 ** 30)
      await becomeOwner(hub).catch((error: unknown) => {
        clearInterval(awake)
        throw error
      })
      note('Serving. Press Ctrl-C to stop.')
      await new Promise(() => {})
    }),
})
