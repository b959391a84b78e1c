// What the tests of copies share: a hub with its own state, and trees to compare.
import { join } from 'node:path'
import { after } from 'node:test'
import { Machines } from '../../src/machines/registry.ts'
import { sync, type SyncOptions } from '../../src/transfer/sync.ts'
import { Worlds } from '../../src/world/worlds.ts'
import { mustRun, quote, tempFolder } from '../support/basics.ts'
import type { MachineOptions } from '../support/machine-options.ts'
import { startMachine } from '../support/machine.ts'

process.env.DSH_HOME = tempFolder('across')
export const machines = new Machines()
export const worlds = new Worlds()

const started: { stop(): Promise<void> }[] = []
after(async () => {
  await worlds.closeAll()
  await Promise.all(started.map((machine) => machine.stop()))
})

export async function addMachine(name: string, options: MachineOptions = {}) {
  const remote = await startMachine({ ...options, name })
  started.push(remote)
  const world = worlds.get(await machines.add(name, { login: name, sshArgs: remote.sshArgs }))
  return { remote, world, at: (path: string) => ({ world, path }) }
}

export const onHub = (path: string) => ({ world: undefined, path })

export async function hubSh(folder: string, script: string): Promise<string> {
  return (await mustRun(['sh', '-ec', script], { cwd: folder })).stdout
}

/** A new folder on the hub, filled by a script. */
export async function hubFolder(script = ''): Promise<string> {
  const folder = join(tempFolder('tree'), 'tree')
  await hubSh('/', `mkdir ${quote(folder)}; cd ${quote(folder)}\n${script}`)
  return folder
}

let pairs = 0

/** Two folders that have been synced once. `run` gives the lists of names that are not empty. */
export async function syncedPair(
  { remote, at }: Awaited<ReturnType<typeof addMachine>>,
  script: string,
) {
  const local = await hubFolder(script)
  const far = `/srv/app/${++pairs}`
  const run = async (options?: SyncOptions) => {
    const { pushed, pulled, conflicts, held, problems } = await sync(onHub(local), at(far), options)
    const paths = (problems: { path: string }[]) => problems.map(({ path }) => path)
    const lists = {
      pushed: pushed.sent,
      pulled: pulled.sent,
      deleted: [...pushed.deleted, ...pulled.deleted],
      conflicts: paths(conflicts),
      held: paths(held),
      problems: paths(problems),
    }
    return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0))
  }
  await run()
  const here = async (script: string) => (await hubSh(local, script)).trim()
  const there = async (script: string) => (await remote.sh(`cd ${far}; ${script}`)).trim()
  return { local, far, run, here, there }
}

/** A script that prints every name, type, mode, time, link target and checksum in a tree. */
export function describeTree(folder: string): string {
  return `cd ${quote(folder)}; export LC_ALL=C
    { find . ! -type l -exec stat -c '%n %F %a %Y' {} +
      find . -type l -exec sh -c 'for l; do printf "%s>" "$l"; readlink "$l"; done' sh {} +
      find . -type f -exec sh -c 'for f; do printf "%s " "$f"; md5sum <"$f"; done' sh {} +
    } | sed 's/regular empty file/regular file/' | sort | cat -v`
}
