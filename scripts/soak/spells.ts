// Hardships that last, each once in a run. The short faults go on during them.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { TestMachine } from '../../test/support/machine.ts'
import type { Script } from '../../test/support/model.ts'

/** Small file systems: the workspace, and where the far side keeps its own state. */
export const SMALL_DISKS = { '/srv/app': 'size=32m', '/tmp': 'size=32m,mode=1777' }

export const FUSE_MOUNT = `mknod -m 666 /dev/fuse c 10 229; mkdir -p /srv/data /mnt/data
  echo far >/srv/data/file; bindfs /srv/data /mnt/data`

export interface Stage {
  machine: TestMachine
  /** Waits until this share of the run's operations has been added. */
  share: (fraction: number) => Promise<void>
  /** Plays a turn in a session of its own. */
  bystander: (script: Script) => Promise<void>
}

/** Longer than calls wait for a link that has dropped. */
const OUTAGE_MS = 20_000

export const SPELLS: Record<string, (stage: Stage) => Promise<void>> = {
  async 'narrow link'({ machine: { proxy }, share }) {
    proxy.bitsPerSecond = 2_000_000
    await share(0.1)
    proxy.bitsPerSecond = Infinity
  },

  async 'full disk'({ machine, share }) {
    const ballast = Object.keys(SMALL_DISKS).map((disk) => `${disk}/ballast`)
    for (const path of ballast) await machine.exec(`cat /dev/zero >${path}`)
    await share(0.2)
    await machine.sh(`rm ${ballast.join(' ')}`)
  },

  async 'long outage'({ machine: { proxy } }) {
    proxy.refusing = true
    proxy.cut()
    await sleep(OUTAGE_MS)
    proxy.refusing = false
  },

  /** The other sessions must get on while the mount hangs. */
  'hung mount': ({ machine, share, bystander }) =>
    bystander(async (agent) => {
      const read = () => agent.call('read', { file_path: '/mnt/data/file' })
      while (!(await read()).includes('far')) await sleep(500)
      await machine.sh('pkill -STOP -x bindfs; sleep 1.1', { root: true })
      const [answer] = await Promise.all([read(), share(0.1)])
      assert.match(answer, /"\/mnt\/data\/file" gave no answer|dropped|reach/)
      await machine.sh('pkill -CONT -x bindfs', { root: true })
    }),
}
