// A Windows hub: Windows' own Node under Wine, for an account whose name is Chinese.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import { CHECKOUT, listenOnLoopback, mustRun, quote, run } from '../../test/support/basics.ts'
import { tempFolder } from '../../test/support/basics.ts'
import { buildPackage } from '../../test/support/plugin.ts'

const WINE = '/usr/lib/wine'
const NODE_FOLDER = join(CHECKOUT, '.cache/node-windows')
const NODE = process.env.WINDOWS_NODE ?? join(NODE_FOLDER, 'node.exe')
const USER = '张三'

export async function startWineHub(sshConfig: string) {
  if (!existsSync(NODE)) {
    const from = ['--platform', 'win-64', '-c', 'conda-forge', '--no-deps']
    await mustRun(['micromamba', 'create', '-y', '-p', NODE_FOLDER, ...from, 'nodejs>=22.19'])
  }
  const folder = tempFolder('wine')
  const prefix = join(folder, 'prefix')
  const home = join(prefix, 'drive_c/users', USER)
  const relay = createServer((socket) => void runSsh(socket)).unref()
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    USER,
    LC_ALL: 'C.UTF-8',
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree=;mshtml=',
    WINEPATH: `C:\\users\\${USER}\\npm`,
    SSH_RELAY_PORT: String(await listenOnLoopback(relay)),
  }
  mkdirSync(prefix)
  const quietly = (script: string) =>
    mustRun(['sh', '-c', `exec >/dev/null 2>&1; ${script}`], { env })
  await quietly(
    `${WINE}/wineserver -p; ${WINE}/wine64 wineboot -i; ${WINE}/wine64 winecfg /v win10`,
  )
  await buildPackage(join(home, 'package'), ['command', 'plugin', 'rows'])
  // Under Wine, Node takes a file or a console for its output, but no pipe of Linux's.
  const askpass = `exec </dev/null; ${WINE}/wine64 "$WINDOWS_ASKPASS" "$1" >"$0.$$" 2>/dev/null && cat "$0.$$"`
  writeFileSync(join(folder, 'askpass'), `#!/bin/sh\n${askpass}\n`, { mode: 0o755 })

  /** Linux's ssh, which starts the program in SSH_ASKPASS as Windows' would. */
  async function runSsh(socket: Socket) {
    const messages = createInterface(socket.on('error', () => {})).on('error', () => {})
    const send = (message: object) => socket.write(`${JSON.stringify(message)}\n`)
    let ssh
    messages.on('line', (line) => {
      const { args, variables, stdin } = JSON.parse(line)
      if (!args) return stdin === null ? ssh.stdin.end() : ssh.stdin.write(stdin, 'base64')
      const asking = {
        WINDOWS_ASKPASS: variables.SSH_ASKPASS,
        SSH_ASKPASS: join(folder, 'askpass'),
      }
      const paths = args.map((arg) => (arg.startsWith('C:\\') ? linuxPath(arg) : arg))
      ssh = spawn('ssh', ['-F', sshConfig, ...paths], { env: { ...env, ...variables, ...asking } })
      ssh.stdin.on('error', () => {})
      for (const name of ['stdout', 'stderr']) {
        ssh[name].on('data', (chunk) => send({ [name]: chunk.toString('base64') }))
      }
      ssh.on('close', (status) => send({ status: status ?? 255 }))
    })
    await once(socket, 'close').catch(() => {})
    ssh?.kill()
  }

  const linuxPath = (path: string) => join(prefix, 'drive_c', path.slice(3).replaceAll('\\', '/'))
  const standIn = pathToFileURL(join(import.meta.dirname, 'ssh.mjs')).href.replace('///', '///Z:/')
  const command = (args: string[]) =>
    [`${WINE}/wine64`, NODE, '--import', standIn, 'package/dist/farhand.js', ...args]
      .map(quote)
      .join(' ')

  return {
    /** As Linux sees it. */
    home,
    async farhand(...args: string[]) {
      const output = join(tempFolder(), 'output')
      const script = `${command(args)} </dev/null >${quote(output)} 2>&1`
      const { code } = await run(['sh', '-c', script], { env, cwd: home })
      return { code, output: readFileSync(output, 'utf8') }
    },
    /** The same on Wine's console. */
    onConsole: (...args: string[]) =>
      spawn('script', ['-qec', `stty cols 200 rows 50; ${command(args)}`, '/dev/null'], {
        env,
        cwd: home,
      }),
    stop: () => run([`${WINE}/wineserver`, '-k'], { env }),
  }
}
