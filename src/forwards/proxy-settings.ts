/** The private file on a machine that tells its programs of the proxy and its credential. */
import { hostFileName } from '../link/facts.ts'
import { lastLine } from '../printable.ts'
import type { World } from '../world/world.ts'
import { PROXY_USER } from './proxy.ts'
import { forwardError } from './route.ts'

const WRITE = 'umask 077 && mkdir -p "${1%/*}" && rm -f "$1" && cat >"$1"'

/** From the home folder. */
export async function proxySettingsFile(world: World, port: number): Promise<string> {
  const facts = await world.connect()
  if (!facts.system.hasSh) throw cannotWrite(world, 'it runs Windows')
  return `.local/state/farhand/proxy-${hostFileName(facts)}-${port}.sh`
}

export async function writeProxySettings(
  world: World,
  file: string,
  port: number,
  secret: string,
): Promise<void> {
  const url = `http://${PROXY_USER}:${secret}@127.0.0.1:${port}`
  const direct = 'localhost,127.0.0.1,::1${no_proxy:+,$no_proxy}'
  const stdin = [
    `export http_proxy=${url} https_proxy=${url} no_proxy="${direct}"`,
    'export HTTP_PROXY="$http_proxy" HTTPS_PROXY="$https_proxy" NO_PROXY="$no_proxy"',
    '',
  ].join('\n')
  const { home: cwd } = await world.connect()
  const { exitCode, stderr } = await world.bare.run(['/bin/sh', '-c', WRITE, 'sh', file], {
    cwd,
    stdin,
  })
  if (exitCode !== 0) throw cannotWrite(world, lastLine(stderr.toString()))
}

export async function removeProxySettings(world: World, file: string): Promise<void> {
  await world.bare.run(['rm', '-f', file], { cwd: (await world.connect()).home })
}

function cannotWrite({ machine }: World, detail: string): Error {
  const message = `The proxy's settings cannot be written on ${machine.name}: ${detail}.`
  return forwardError('forward-proxy-settings', message, { machine: machine.name, detail })
}
