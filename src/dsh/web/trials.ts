// "Test connection": a login of its own, which leaves the saved machine and its link alone.
import { randomUUID } from 'node:crypto'
import { faultOf } from '../../coded-error.ts'
import { unlessAborted } from '../../link/waiting.ts'
import { randomMachineId } from '../../machines/identity.ts'
import type { Machine } from '../../machines/machine.ts'
import { examine } from '../../world/doctor.ts'
import { Worlds } from '../../world/worlds.ts'
import type { Trial } from './protocol.ts'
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
      const reply = await this.#person(question, AbortSignal.any([signal, sshGone]))
      const settled = question.kind === 'host-key' || (question.canSave && reply?.remember)
      if (settled) willAskAgain.delete(question.prompt)
      else willAskAgain.add(question.prompt)
      return reply
    }
    const worlds = new Worlds(askerWith(() => keyring, person))
    try {
      const world = worlds.get({ ...machine, id: randomMachineId() })
      await world.connect(signal)
      const findings = await unlessAborted(Array.fromAsync(examine(world)), signal)
      const fault = findings.find(({ level }) => level === 'error')
      return {
        id,
        findings,
        fault: fault && faultOf(fault.text),
        unattended: willAskAgain.size === 0,
      }
    } catch (error) {
      return { id, findings: [], fault: faultOf(error), unattended: false }
    } finally {
      this.#secrets.set(id, await keyring.read())
      setTimeout(() => this.#secrets.delete(id), KEPT_MS).unref()
      await worlds.closeAll()
    }
  }

  /** The secrets that a test started with, as the person's answers have changed them. */
  secretsOf(id: string): Secrets | undefined {
    return this.#secrets.get(id)
  }
}
