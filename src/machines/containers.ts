import { printable } from '../printable.ts'

export interface Container {
  name: string
  image: string
  enter: string[]
}

/** The part of a World that this needs. */
interface Host {
  account(): Promise<unknown>
  processes: { run(argv: string[], options: { signal?: AbortSignal }): Promise<{ stdout: Buffer }> }
}

const RUNTIMES = ['docker', 'podman']
const PATIENCE_MS = 10_000

/** The running containers that a machine's account can see. A runtime that is missing has none. */
export async function listContainers(host: Host): Promise<Container[]> {
  const list = `for runtime in ${RUNTIMES.join(' ')}; do $runtime ps --format "$runtime {{.Names}} {{.Image}}"; done`
  // The login may wait for a person, so only the listing has a deadline.
  await host.account()
  const signal = AbortSignal.timeout(PATIENCE_MS)
  const { stdout } = await host.processes.run(['/bin/sh', '-c', list], { signal })
  signal.throwIfAborted()
  const rows = printable(stdout.toString()).matchAll(/^(docker|podman) (\w[\w.-]*)\S* (\S*)$/gm)
  const containers = Array.from(rows, ([, runtime = '', name = '', image = '']) => ({
    name,
    image,
    enter: [runtime, 'exec', '-i', name],
  }))
  // `docker` may be Podman under another name.
  return [...Map.groupBy(containers, ({ name, image }) => `${name} ${image}`).values()].map(
    (same) => same[0]!,
  )
}
