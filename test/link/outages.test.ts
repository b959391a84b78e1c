// What the model is told, by real dsh, of commands that meet an outage.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { after, afterEach, test } from 'node:test'
import { Anchors } from '../../src/dsh/anchors.ts'
import { Machines } from '../../src/machines/registry.ts'
import { waitFor } from '../support/basics.ts'
import { createDsh } from '../support/dsh.ts'
import { startMachine } from '../support/machine.ts'

const machine = await startMachine({ roundTripMs: 0 })
const { proxy } = machine
const dsh = await createDsh({ machines: [machine] })
const web = await dsh.web({ workspace: `${machine.name}:${machine.workspace}` })
const anchor = await waitFor(
  'the workspace',
  async () => (await web.rpc('workspace.list')).items[0]?.path,
)
after(() => web.stop().then(() => machine.stop()))
afterEach(() => {
  proxy.refusing = false
  proxy.resume()
})

const WAIT = 'touch up; until [ -e go ]; do sleep 0.1; done; rm up go'
const isUp = () => waitFor('the command', () => machine.exists('up'))
const isRunning = () => machine.processes().some(({ command }) => command.includes('-e go'))

async function finishInOutage() {
  await isUp()
  proxy.refusing = true
  proxy.cut()
  await machine.write('go', '')
}

/** Takes steps until the model has been told something that matches. */
const told = (agent, pattern: RegExp) =>
  waitFor(String(pattern), async () => {
    await agent.call('job_list')
    return pattern.test(agent.context)
  })

test('a command that finished in an outage is reported as soon as the link is back', async () => {
  await web.turn(await web.session(anchor), async (agent) => {
    const answer = agent.bash(`${WAIT}; echo OK`)
    await finishInOutage()
    await waitFor('its end', () => !isRunning())
    proxy.refusing = false
    assert.equal(await answer, 'OK\n')
  })
})

test('a time limit that passes while only the news is held up is no time-out', async () => {
  await web.turn(await web.session(anchor), async (agent) => {
    const startedAt = performance.now()
    const answer = agent.bash(`${WAIT}; echo OK`, { timeoutMs: 5000 })
    await isUp()
    proxy.stall()
    await machine.write('go', '')
    await waitFor('the time limit', () => performance.now() > startedAt + 5800)
    proxy.resume()
    assert.equal(await answer, 'OK\n')
    assert.match(await agent.bash('sleep 9', { timeoutMs: 500 }), /timed out after 500ms/)
  })
})

test('past the time limit, the output so far comes now and the true end later', async () => {
  await web.turn(await web.session(anchor), async (agent) => {
    const answer = agent.bash(`echo step 1; sleep 2.5; ${WAIT}; echo step 2; exit 4`, {
      timeoutMs: 7000,
    })
    await finishInOutage()
    assert.match(
      await answer,
      /devbox cannot be reached.*unknown[^]*as far as it is known:\nstep 1\n$/,
    )
    proxy.refusing = false
    await told(agent, /finished by itself, with exit code 4[^]*step 1\nstep 2/)
  })
})

test('Stop in an outage returns, says what will happen, and does it', async () => {
  const sessionId = await web.session(anchor)
  const stopped = web.turn(sessionId, (agent) => agent.bash(WAIT))
  stopped.catch(() => undefined)
  await isUp()
  proxy.refusing = true
  proxy.cut()
  await web.rpc('session.cancel', { sessionId })
  await waitFor(
    'the turn to end',
    async () => !(await web.rpc('session.list')).items.some(({ running }) => running),
  )
  assert(isRunning())
  proxy.refusing = false
  await waitFor('the command to be stopped', () => !isRunning())
  await machine.sh('rm up')
  await web.turn(sessionId, async (agent) => {
    const result = agent.request.messages.find(({ role }) => role === 'tool')!.content!
    assert.match(result, /will be stopped when the link is back/)
    await told(agent, /has now been stopped/)
  })
})

test('a command whose machine is removed is said to have been stopped, with its output', async () => {
  const home = join(dsh.dshHome, 'farhand')
  const saved = await new Machines(home).add('spare', { login: machine.name })
  const spare = new Anchors(home).create(saved, machine.workspace)
  const sessionId = await web.session(spare)
  // The turn ends with the machine, so the model is never given this result.
  web.turn(sessionId, (agent) => agent.bash(`echo began; ${WAIT}`)).catch(() => undefined)
  await isUp()
  assert.equal((await dsh.farhand(['remove', 'spare'])).code, 0)
  const history = await waitFor('the turn to end', async () => {
    const events = JSON.stringify(await web.rpc('session.history', { sessionId }))
    return events.includes('turn/end') && events
  })
  assert.match(history, /began\\n\[killed by signal: SIGTERM\].*nothing more can run there/)
  await waitFor('its supervisor to end too', () => !isRunning())
})
