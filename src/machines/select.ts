import { toBytes } from '../bytes.ts'
import { parseGlobArguments } from '../glob/rules.ts'
import type { Machine } from './machine.ts'
import type { Machines } from './registry.ts'

/** `a, b fleet-*` as three selectors. */
export function splitSelectors(text: string): string[] {
  const selectors = text.split(/[\s,]+/).filter(Boolean)
  if (selectors.length > 0) return selectors
  throw new Error('Name a machine, several, a tag such as @web, or a pattern such as fleet-*.')
}

/** Whether it can stand for any number of machines: `web*`, `@web` or `!web3`. */
export const isPattern = (selector: string): boolean => /^[@!]|[*?]/.test(selector)

/**
 * The added machines that the selectors stand for, each once. Those after `!` are left out, of all
 * machines if there is no other selector. Each must match some, so a misspelt one cannot widen a run.
 */
export function selectMachines(machines: Machines, selectors: string[]): Machine[] {
  const { wanted, unwanted = [] } = Object.groupBy(selectors, (selector) =>
    selector.startsWith('!') ? 'unwanted' : 'wanted',
  )
  if (selectors.length === 0) return []
  const selected = (wanted ?? ['*']).flatMap((selector) => matching(machines, selector))
  const byId = new Map(selected.map((machine) => [machine.id, machine]))
  for (const { id } of unwanted.flatMap((selector) => matching(machines, selector.slice(1)))) {
    byId.delete(id)
  }
  if (byId.size === 0) throw new Error(`${selectors.join(',')} leaves no machine.`)
  return [...byId.values()]
}

/** The same for a person, who may also give any ssh login. */
export async function selectLogins(machines: Machines, selectors: string[]): Promise<Machine[]> {
  const known = selectors.map(async (selector) =>
    isPattern(selector) ? selector : (await machines.resolve(selector)).id,
  )
  return selectMachines(machines, await Promise.all(known))
}

function matching(machines: Machines, selector: string): Machine[] {
  if (!isPattern(selector)) return [machines.get(selector)]
  const isTag = selector.startsWith('@')
  const pattern = selector.slice(Number(isTag))
  const rules = parseGlobArguments([pattern.toLowerCase()])
  const fits = (label: string): boolean | undefined =>
    rules.admits({ path: toBytes(label.toLowerCase()), isFolder: false })
  const matches = machines.list().filter(({ name, tags }) => (isTag ? tags : [name]).some(fits))
  if (matches.length > 0) return matches
  throw new Error(
    isTag
      ? `No machine has the tag ${pattern}. Give one with: farhand set <machine> tags=${pattern}`
      : `No machine's name matches ${pattern}.`,
  )
}
