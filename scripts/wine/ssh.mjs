// Stands in for Windows' ssh.exe, which neither Debian nor conda-forge has. Preloaded, it has each
// ssh that is started run this file, which passes its arguments and streams to a real ssh in hub.ts.
import childProcess from 'node:child_process'
import { syncBuiltinESMExports } from 'node:module'
import { connect } from 'node:net'
import { createInterface } from 'node:readline'

if (process.argv[1] === import.meta.filename) relay()
else {
  const { spawn } = childProcess
  childProcess.spawn = (program, args, options) =>
    program === 'ssh'
      ? spawn(process.execPath, ['--no-warnings', import.meta.filename, ...args], options)
      : spawn(program, args, options)
  syncBuiltinESMExports()
}

function relay() {
  const socket = connect(Number(process.env.SSH_RELAY_PORT), '127.0.0.1')
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`)
  const passed = Object.entries(process.env).filter(([name]) => /ASKPASS|^NODE_OPTIONS$/.test(name))
  send({ args: process.argv.slice(2), variables: Object.fromEntries(passed) })
  process.stdin.on('data', (chunk) => send({ stdin: chunk.toString('base64') }))
  process.stdin.on('end', () => send({ stdin: null }))
  createInterface(socket).on('line', (line) => {
    const { stdout, stderr, status } = JSON.parse(line)
    if (stdout) process.stdout.write(stdout, 'base64')
    if (stderr) process.stderr.write(stderr, 'base64')
    if (status !== undefined) process.exit(status)
  })
}
