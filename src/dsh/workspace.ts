/** A remote workspace as one session sees it: dsh speaks of its anchor, the machine of true paths. */
import { join, type PlatformPath } from 'node:path'
import type { Machine } from '../machines/machine.ts'
import { isWithin } from '../world/policy.ts'
import type { World } from '../world/world.ts'
import { placeOf, rulesOf, type Place } from './anchor-path.ts'
import type { Hub } from './hub.ts'
import { undisguised } from './windows/paths.ts'

export class Workspace implements Place {
  readonly machineId: string
  /** The true directory on the machine. */
  readonly path: string
  readonly anchor: string
  /** The machine's path rules, which need not be the hub's. */
  readonly rules: PlatformPath
  readonly #hub: Hub

  /** The workspace that a hub path stands for; none if the path is an ordinary local one. */
  static at(hub: Hub, anchor: string | undefined): Workspace | undefined {
    const place = placeOf(anchor)
    return place && anchor !== undefined ? new Workspace(hub, anchor, place) : undefined
  }

  private constructor(hub: Hub, anchor: string, place: Place) {
    this.#hub = hub
    this.anchor = anchor
    this.machineId = place.machineId
    this.path = place.path
    this.rules = rulesOf(place.path)
  }

  /** None once it has been removed. */
  get machine(): Machine | undefined {
    return this.#hub.machines.byId(this.machineId)
  }

  /** Looked up on each use, so that a rename or a removal takes effect at once. */
  get world(): World {
    return this.#hub.worldOf(this)
  }

  /** The true path for a hub path that mirrors one on this machine. */
  mirrored(hubPath: string): string | undefined {
    const place = placeOf(hubPath, this.anchor)
    return place?.machineId === this.machineId ? place.path : undefined
  }

  /** The true, absolute form of any path that dsh or the model gives. */
  resolve(path: string, cwd: string = this.anchor): string {
    const plain = this.rules.sep === '/' ? path : undisguised(path)
    return this.mirrored(path) ?? this.rules.resolve(this.path, this.mirrored(cwd) ?? cwd, plain)
  }

  /** A true path relative to the workspace ('' for itself); none if it lies outside. */
  inside(path: string): string | undefined {
    return relativeWithin(this.path, path)
  }

  /** The hub path that mirrors a true path; none if a name in it would lead elsewhere on the hub. */
  mirror(path: string): string | undefined {
    const hubPath = join(this.anchor, ...this.rules.relative(this.path, path).split(this.rules.sep))
    return this.mirrored(hubPath) === path ? hubPath : undefined
  }

  /** The workspace's directory and each parent, nearest first. */
  ancestors(): string[] {
    const chain = [this.path]
    for (let at = this.path; at !== this.rules.dirname(at);)
      chain.push((at = this.rules.dirname(at)))
    return chain
  }
}

export function relativeWithin(parent: string, child: string): string | undefined {
  const rules = rulesOf(parent)
  return isWithin(rules, parent, child) ? rules.relative(parent, child) : undefined
}
