import { once } from 'node:events'
import type { DshWeb } from './dsh-web.ts'

/** Answers dsh's requests for approval as the browser does. */
export async function personAt(web: DshWeb) {
  const person = { answer: 'allowed-once', asked: [] as string[], leave: () => socket.close() }
  const socket = new WebSocket(`ws://127.0.0.1:${web.port}/api/events.mux`)
  socket.addEventListener('message', ({ data }) => {
    const { rpcId, payload } = JSON.parse(data)
    if (payload?.type !== 'approval/requested') return
    person.asked.push(payload.reason)
    const value = {
      sessionId: payload.sessionId,
      approvalId: payload.approvalId,
      outcome: person.answer,
    }
    const body = JSON.stringify({ type: 'client-response', rpcId, result: { ok: true, value } })
    void fetch(`${web.url}/api/respond`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    })
  })
  await once(socket, 'open')
  return person
}
