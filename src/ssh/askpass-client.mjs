// Carries one of ssh's prompts to the process that started ssh, and prints the answer.
import { existsSync, writeSync } from 'node:fs'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'

const prompt = import.meta.url.endsWith('?preloaded') ? promptOfBareNode() : process.argv[2]
if (prompt !== undefined) {
  // No login waits on a notice ("touch your security key") or an offer ("add key to agent?").
  if (['none', 'confirm'].includes(process.env.SSH_ASKPASS_PROMPT)) process.exit(1)
  const socket = connect(process.env.FARHAND_ASKPASS_SOCKET)
  socket.write(`${JSON.stringify({ token: process.env.FARHAND_ASKPASS_TOKEN, prompt })}\n`)
  const answer = await text(socket).catch(() => '')
  writeSync(1, answer)
  process.exit(answer === '' ? 1 : 0)
}

/** On Windows ssh runs `node <prompt>`. A ProxyCommand written for Node preloads this too. */
function promptOfBareNode() {
  if (process.argv.length !== 2 || process.execArgv.length > 0) return undefined
  // Node has turned process.argv[1] into a path; the report still has it as given.
  process.report.excludeNetwork = true
  const argument = process.report.getReport().header.commandLine[1]
  return /\s/.test(argument) && !existsSync(argument) ? argument : undefined
}
