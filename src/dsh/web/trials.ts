// "Test connection": a login of its own, which leaves the saved machine and its link alone.
import { randomUUID } from 'node:crypto'
import { faultOf } from '../../coded-error.ts'
import { unlessAborted } from '../../link/waiting.ts'
import { listContainers } from '../../machines/containers.ts'
import { randomMachineId } from '../../machines/identity.ts'
import type { Machine } from '../../machines/machine.ts'
import { joinWords } from '../../ssh/words.ts'
import { examine } from '../../world/doctor.ts'
import type { World } from '../../world/world.ts'
import { Worlds } from '../../world/worlds.ts'
import { TRIAL, type Trial } from './protocol.ts'
import { askerWith, type Person } from './questions.ts'
import { memoryKeyring, type Secrets } from './secrets.ts'

/** How long secrets from a test wait for "Save". */
const KEPT_MS = 30 * 60_000

export class Trials {
  readonly #secrets = new Map<string, Secrets>()
  readonly #person: Person

  constructor(person: Person) {
    this.#person = person
  }

  async run(machine: Omit<Machine, 'id'>, secrets: Secrets, signal: AbortSignal): Promise<Trial> {
    const id = randomUUID()
    const keyring = memoryKeyring(secrets)
    const willAskAgain = new Set<string>()
    const person: Person = async (question, sshGone) => {
      const asked = { ...question, machineId: TRIAL }
      const reply = await this.#person(asked, AbortSignal.any([signal, sshGone]))
      const settled = question.kind === 'host-key' || (question.canSave && reply?.remember)
      if (settled) willAskAgain.delete(question.prompt)
      else willAskAgain.add(question.prompt)
      return reply
    }
    const worlds = new Worlds(
      askerWith(
        () => keyring,
        person,
        () => undefined,
      ),
    )
    const world = worlds.get({ ...machine, id: randomMachineId() })
    const outcome = await unlessAborted(inspect(world), signal).catch((error: unknown) => ({
      findings: [],
      containers: [],
      fault: faultOf(error),
    }))
    await worlds.closeAll()

    const left = await keyring.read()
    this.#secrets.set(id, left)
    setTimeout(() => this.#secrets.delete(id), KEPT_MS).unref()
    return {
      ...outcome,
      id,
      unattended: !outcome.fault && willAskAgain.size === 0,
      lostSecret: Object.entries(secrets).some(([subject, secret]) => left[subject] !== secret),
    }
  }

  /** The secrets that a test started with, as the person's answers have changed them. */
  secretsOf(id: string): Secrets | undefined {
    return this.#secrets.get(id)
  }
}

async function inspect(world: World): Promise<Pick<Trial, 'findings' | 'containers' | 'fault'>> {
  await world.connect()
  const findings = await Array.fromAsync(examine(world))
  const failure = findings.find(({ level }) => level === 'error')
  if (failure) return { findings, containers: [], fault: failure.faults?.[0] }
  // The login works, whatever a container runtime does.
  const found = world.machine.enter.length > 0 ? [] : await listContainers(world).catch(() => [])
  const containers = found.map(({ enter, ...rest }) => ({ ...rest, enter: joinWords(enter) }))
  return { findings, containers, fault: undefined }
}
