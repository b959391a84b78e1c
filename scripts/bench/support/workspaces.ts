// Two copies of one workspace, a local and a remote one, on the same disk so that neither is favoured.
import { mustRun, tempFolder } from '../../../test/support/basics.ts'
import { createDsh, type TestDsh } from '../../../test/support/dsh.ts'
import type { MachineOptions } from '../../../test/support/machine-options.ts'
import { startMachine, type TestMachine } from '../../../test/support/machine.ts'

/** `fill` is a shell script that makes the workspace's files. */
export async function filledStockDsh(fill: string): Promise<TestDsh> {
  const dsh = await createDsh({ plugin: false })
  await mustRun(['sh', '-ec', fill], { cwd: dsh.cwd })
  return dsh
}

export async function startFilledMachine(
  fill: string,
  flavour: MachineOptions = {},
): Promise<TestMachine> {
  const disk = tempFolder('workspace')
  await mustRun(['sh', '-ec', fill], { cwd: disk })
  return startMachine({
    ...flavour,
    roundTripMs: 0,
    share: { '/mnt': disk },
    setup: 'mount -o remount,bind,rw /mnt; chown -R dev /mnt; mount -o bind /mnt /srv/app',
  })
}
