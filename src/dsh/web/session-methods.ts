import type { World } from '../../world/world.ts'
import type { Hub } from '../hub.ts'
import { listFolders, makeFolder, preview, recentPlaces } from './folders.ts'
import type { LiveState } from './live.ts'
import type { SessionApi } from './protocol.ts'
import type { Rows } from './rows.ts'
import type { Input, Methods } from './rpc.ts'

export function sessionMethods(hub: Hub, live: LiveState, rows: Rows): Methods<SessionApi> {
  const worldOf = (input: Input): World => hub.worlds.get(hub.machines.get(input.text('id')))
  return {
    watch: live.feed.watch,
    connect(input) {
      const { link } = worldOf(input)
      // Only a failed link starts afresh: a live one may carry terminals.
      const connecting = link.state === 'failed' ? link.reconnect() : link.line()
      // A failure becomes the link's state, which the page follows.
      connecting.catch(live.changed)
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
      const place = hub.placeOf(input.text('cwd'))
      // The session may come from a `farhand run` that began after this dsh.
      if (place) await hub.machines.recall(place.machineId, hub.nameOf(place.machineId))
      return place ?? null
    },
    preview: (input) => preview(hub, input.text('cwd'), input.text('path'), input.signal),
  }
}
