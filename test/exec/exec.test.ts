import assert from 'node:assert/strict'
import { test } from 'node:test'
import { execOnAll } from '../../src/exec/exec.ts'
import { groupResults, statusOf } from '../../src/exec/results.ts'
import { machineTarget } from '../../src/exec/target.ts'
import { selectMachines } from '../../src/machines/select.ts'
import { waitFor } from '../support/basics.ts'
import { addMachine, machines } from '../transfer/support.ts'

const fleet = await Promise.all(
  ['web1', 'web2', 'db'].map((name) => addMachine(name, { roundTripMs: 0 })),
)
const targets = fleet.map(({ world }) => machineTarget(world))
const limits = { timeoutMs: 60_000, maxBytes: 1000 }
const isSleeping = () =>
  fleet.some(({ remote }) => remote.processes().some(({ command }) => command === 'sleep 600'))

test('names, patterns and tags select each machine once, and must all match', async () => {
  await machines.update('web1', { tags: 'web,eu' })
  await machines.update('web2', { tags: 'web' })
  const names = (...selectors: string[]) =>
    selectMachines(machines, selectors)
      .map(({ name }) => name)
      .sort()
  assert.deepEqual(names('WEB?', 'web1'), ['web1', 'web2'])
  assert.deepEqual(names('*'), ['db', 'web1', 'web2'])
  assert.deepEqual(names('@Web', 'db'), ['db', 'web1', 'web2'])
  assert.deepEqual(names('!web2', '@web'), ['web1'])
  assert.deepEqual(names('!@eu'), ['db', 'web2'])
  assert.throws(() => names('db', 'mail*'), /No machine's name matches mail\*/)
  assert.throws(() => names('@mail'), /No machine has the tag mail/)
  assert.throws(() => names('@web', '!wbe2'), /wbe2/)
  assert.throws(() => names('@eu', '!web1'), /leaves no machine/)
})

test('a rolling run takes one machine after another, and ends at a failure', async () => {
  const events: string[] = []
  const watched = targets.map((target) => ({
    ...target,
    start(...args: Parameters<typeof target.start>) {
      events.push(`start ${target.name}`)
      return target.start(...args)
    },
  }))
  const results = await execOnAll(watched, '[ "$(uname -n)" = web1 ]', {
    ...limits,
    parallel: 1,
    failFast: true,
    onResult: ({ machine }) => events.push(`end ${machine}`),
  })
  assert.deepEqual(events, ['start web1', 'end web1', 'start web2', 'end web2', 'end db'])
  assert.deepEqual(results.map(statusOf), ['exit 0', 'exit 1', 'not started'])
})

test('machines that answer alike are grouped', async () => {
  const groups = groupResults(await execOnAll(targets, 'uname -n | cut -c1-3', limits))
  assert.deepEqual(
    groups.map(({ machines, result }) => [machines, result.stdout]),
    [
      [['web1', 'web2'], 'web\n'],
      [['db'], 'db\n'],
    ],
  )
})

test('stopping ends the command, keeps its output and starts no other', async () => {
  const stop = new AbortController()
  const options = { ...limits, parallel: 1, signal: stop.signal }
  const running = execOnAll(targets, 'echo begun; sleep 600; :', options)
  await waitFor('the command to start', isSleeping)
  stop.abort()
  const results = await running
  assert.deepEqual(results.map(statusOf), ['interrupted', 'not started', 'not started'])
  assert.equal(results[0].stdout, 'begun\n')
  await waitFor('the command to end', () => !isSleeping())
})

test('a machine that has gone silent holds up no other, and is given up on', async (t) => {
  fleet[0]!.remote.proxy.stall()
  t.after(() => fleet[0]!.remote.proxy.resume())
  const finished: string[] = []
  const results = await execOnAll(targets, 'true', {
    ...limits,
    timeoutMs: 6000,
    onResult: ({ machine }) => finished.push(machine),
  })
  assert.equal(finished.at(-1), 'web1')
  assert.match(
    results.map(statusOf).join('|'),
    /^failed: .*(may still be running|link is back).*\|exit 0\|exit 0$/,
  )
})
