import { join } from 'node:path'

export function skill(name: string): string {
  return `---\nname: ${name}\ndescription: About ${name}\n---\nDo ${name}.\n`
}

/** A patch that mounts one of the plugins beside this file. Its id lets it outlast a reload. */
export function withPlugin(file: string, folder = 'plugins'): string {
  const name = JSON.stringify(join(import.meta.dirname, folder, file))
  return `- insert:\n    - { id: ${file}, name: ${name} }\n`
}

/** A patch that mounts a stand-in for a part of a later dsh. */
export function withStandIn(file: string): string {
  return withPlugin(file, 'later/stand-ins')
}

/** A patch that swaps dsh's providers for ones with the methods of later versions. */
export const LATER_PROVIDERS =
  ['fs-sandbox', 'subprocess', 'system-prompt']
    .map((id) => `- { id: ${id}, disabled: true }\n`)
    .join('') + withStandIn('providers.mjs')
