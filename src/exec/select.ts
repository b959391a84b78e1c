import type { Machine } from '../machines/machine.ts'
import type { Machines } from '../machines/registry.ts'
import { parseGlobArguments } from '../glob/rules.ts'
import { toBytes } from '../bytes.ts'

/** `a, b fleet-*` as three selectors. */
export function splitSelectors(text: string): string[] {
  const selectors = text.split(/[\s,]+/).filter(Boolean)
  if (selectors.length === 0)
    throw new Error('Name a machine, several, or a pattern such as fleet-*.')
  return selectors
}

export const isPattern = (selector: string): boolean => /[*?]/.test(selector)

/** The added machines that the names and patterns stand for, each once. Each must match some. */
export function selectMachines(machines: Machines, selectors: string[]): Machine[] {
  const selected = selectors.flatMap((selector) => {
    if (!isPattern(selector)) return machines.get(selector)
    const rules = parseGlobArguments([selector.toLowerCase()])
    const matches = machines
      .list()
      .filter(({ name }) => rules.admits({ path: toBytes(name.toLowerCase()), isFolder: false }))
    if (matches.length === 0) throw new Error(`No machine's name matches ${selector}.`)
    return matches
  })
  return [...new Map(selected.map((machine) => [machine.id, machine])).values()]
}
