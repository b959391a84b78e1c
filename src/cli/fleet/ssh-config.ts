import { includeLine, isIncluded, setIncluded, userSshConfigPath } from '../../fleet/ssh-include.ts'
import { farhandHome } from '../../machines/state.ts'
import { defineCommand, UsageError } from '../command.ts'

export const sshConfig = defineCommand({
  usage: '[on | off]',
  help: `
"on" puts one Include line at the top of ~/.ssh/config, so that "ssh fleet-<name>" works, and with
it scp, rsync and editors. "off" takes it out. With neither, the line is only printed.`,
  operands: [0, 1],
  async run({ operands: [wanted], report }) {
    if (wanted && wanted !== 'on' && wanted !== 'off') throw new UsageError('Say "on" or "off".')
    const home = farhandHome()
    if (wanted) setIncluded(home, wanted === 'on')
    const [path, line, included] = [userSshConfigPath(), includeLine(home), isIncluded(home)]
    const heading = included
      ? `Plain ssh reaches enrolled machines, through this line in ${path}:`
      : `For plain ssh, run "farhand ssh-config on", or put this at the top of ${path}:`
    report({ path, line, included }, `${heading}\n${line}`)
  },
})
