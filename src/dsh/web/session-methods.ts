import type { World } from '../../world/world.ts'
import { placeOf } from '../anchor-path.ts'
import type { Hub } from '../hub.ts'
import type { ClickedFiles } from './clicked-files.ts'
import { listFolders, makeFolder, recentPlaces } from './folders.ts'
import type { LiveState } from './live.ts'
import type { WorkspaceApi } from './protocol.ts'
import type { Rows } from './rows.ts'
import type { Input, Methods } from './rpc.ts'

export function sessionMethods(
  hub: Hub,
  live: LiveState,
  rows: Rows,
  clicked: ClickedFiles,
): Methods<WorkspaceApi> {
  const worldOf = (input: Input): World => hub.worlds.get(hub.machines.get(input.text('id')))
  return {
    watch: live.feed.watch,
    connect(input) {
      // A failure becomes the link's state, which the page follows.
      worldOf(input).link.retry().catch(live.changed)
    },
    disconnect: (input) => worldOf(input).link.disconnect(),
    answer: (input) =>
      live.questions.settle(input.text('id'), {
        text: input.text('text'),
        remember: input.flag('remember'),
      }),
    decline: (input) => live.questions.settle(input.text('id')),
    listFolders: (input) => listFolders(worldOf(input), input.text('path'), input.signal),
    makeFolder: (input) => makeFolder(worldOf(input), input.text('parent'), input.text('name')),
    recentPlaces: (input) => recentPlaces(hub, input.text('id')),
    addWorkspace: (input) => rows.add(worldOf(input).machine, input.text('path'), input.signal),
    async place(input) {
      const place = placeOf(input.text('cwd'))
      if (!place) return null
      const machineName = hub.nameOf(place.machineId)
      // The session may come from a `farhand run` that began after this dsh.
      await hub.machines.recall(place.machineId, machineName)
      return { ...place, machineName }
    },
    preview: (input) => clicked.preview(input.text('cwd'), input.text('path'), input.signal),
  }
}
