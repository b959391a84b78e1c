import { recordsFile } from '../../fleet/records.ts'
import { callFleet } from '../../fleet/service.ts'
import { defineCommand } from '../command.ts'
import { note } from '../output.ts'
import { outcome } from './follow.ts'
import { visitOwner } from './with-owner.ts'

const COMMANDS_RUN_ON =
  'It was never updated, so commands there may run on until their lease ends. Kept jobs run on.'
const COMMANDS_END =
  'It ends this hub’s commands as soon as its relay turns it away. Kept jobs there run on.'

export const approve = defineCommand({
  usage: '<code> [--name <name>]',
  help: `
Lets in the machine that shows this pairing code, and waits until it answers. Take the code from the
machine's own screen: that is what proves that the request is its.

  --name <name>  Call the machine fleet-<name>`,
  options: { name: { type: 'string' } },
  operands: [1, 3],
  run: ({ values, operands, report }) =>
    visitOwner(async (owner) => {
      const code = operands.join('')
      const { inviteId, ...machine } = await callFleet(owner, 'approve', {
        code,
        name: values.name,
      })
      const invite = await callFleet(owner, 'watchInvite', { id: inviteId, since: 'approved' })
      report({ ...machine, online: invite.online }, outcome(invite))
      return invite.online ? 0 : 1
    }),
})

export const deny = defineCommand({
  usage: '<invitation id>',
  help: 'Withdraws an open invitation, or turns down its request. `farhand list` shows the ids.',
  operands: [1, 1],
  run: ({ operands: [id = ''], report }) =>
    visitOwner(async (owner) => {
      const state = await callFleet(owner, 'deny', { id: id.toLowerCase() })
      report({ id, state }, `Invitation ${id} is ${state}.`)
    }),
})

export const revoke = defineCommand({
  usage: '<machine>',
  help: `
Deletes the hub's key to an enrolled machine, and has the relay cut its tunnel and every session.
If the relay does not answer, that is retried until it does: by dsh web, or else by this command.
The hub's commands there end. Kept jobs run on, so stop them first if you want them gone.`,
  operands: [1, 1],
  run: ({ operands: [typed = ''], report }) =>
    visitOwner(async (owner, { machines }) => {
      const { name, unconfirmed, outdated } = await callFleet(owner, 'revoke', { name: typed })
      const result = { name, confirmed: !unconfirmed, problem: unconfirmed?.message }
      const commands = outdated ? COMMANDS_RUN_ON : COMMANDS_END
      if (result.confirmed) {
        const hubId = recordsFile(machines.home).read().hub?.id
        const cleanUp = `To remove its files, run there: ~/.farhand-fleet/${hubId}/leave`
        return report(result, `${name} is revoked and cut off.\n${commands}\n${cleanUp}`)
      }
      report(result, `${name} is revoked here, but its tunnel may be up. ${result.problem}`)
      note(commands)
      if (!owner.owning) return note('The running dsh web or farhand retries until it is cut.')
      note('Retrying. After Ctrl-C, the next dsh web or Fleet command carries on.')
      await owner.idle()
      note('The relay has confirmed.')
    }),
})
