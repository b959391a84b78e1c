import assert from 'node:assert/strict'
import { test } from 'node:test'
import { execOnAll, groupResults, machineTarget, statusOf } from '../../src/exec/exec.ts'
import { selectMachines } from '../../src/exec/select.ts'
import { waitFor } from '../support/basics.ts'
import { addMachine, machines } from '../transfer/support.ts'

const fleet = await Promise.all(
  ['web1', 'web2', 'db'].map((name) => addMachine(name, { roundTripMs: 0 })),
)
const targets = fleet.map(({ world }) => machineTarget(world))
const limits = { timeoutMs: 60_000, maxBytes: 1000 }
const isSleeping = () =>
  fleet.some(({ remote }) => remote.processes().some(({ command }) => command === 'sleep 600'))

test('names and patterns select each machine once, and must all match', () => {
  const names = (...selectors: string[]) =>
    selectMachines(machines, selectors)
      .map(({ name }) => name)
      .sort()
  assert.deepEqual(names('WEB?', 'web1'), ['web1', 'web2'])
  assert.deepEqual(names('*'), ['db', 'web1', 'web2'])
  assert.throws(() => names('db', 'mail*'), /No machine's name matches mail\*/)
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

test('stopping ends the command everywhere', async () => {
  const stop = new AbortController()
  const running = execOnAll(targets, 'sleep 600; :', { ...limits, signal: stop.signal })
  await waitFor('the command to start', isSleeping)
  stop.abort()
  await assert.rejects(running, { name: 'AbortError' })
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
  assert.deepEqual(results.map(statusOf), ['failed: It stopped answering.', 'exit 0', 'exit 0'])
})
