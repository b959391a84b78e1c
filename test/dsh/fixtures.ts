import { join } from 'node:path'

export function skill(name: string): string {
  return `---\nname: ${name}\ndescription: About ${name}\n---\nDo ${name}.\n`
}

/** A patch that mounts one of the plugins beside this file. Its id lets it outlast a reload. */
export function withPlugin(file: string): string {
  const name = JSON.stringify(join(import.meta.dirname, 'plugins', file))
  return `- insert:\n    - { id: ${file}, name: ${name} }\n`
}

/** A patch that swaps dsh's providers for ones with the methods of later versions. */
export const LATER_PROVIDERS =
  ['fs-sandbox', 'subprocess', 'system-prompt']
    .map((id) => `- { id: ${id}, disabled: true }\n`)
    .join('') + withPlugin('later-providers.mjs')
