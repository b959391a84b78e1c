import type { Facts } from '../../link/facts.ts'
import type { Machine } from '../../machines/machine.ts'

/** dsh keeps these from its own children, unless a caller passes one on purpose. */
const LOOKS_SECRET = /KEY|PASSWORD|SECRET|TOKEN|^DSH_/i
/** The parts of a name that only look so. */
const INNOCENT =
  /^GIT_CONFIG_KEY_\d+$|TOKENI[SZ]ER|TIKTOKEN|MAX_(\w+_)?TOKENS|KEY(BOARD|MAP|RING_(BACKEND|CONTROL)|TIMEOUT)/gi
/** These say where a secret is, and a command may read any file anyway. */
const NAMES_A_PLACE = /^(?!DSH_).*_(DIR|FILE|PATH)$/i

/** The variables of the account that the agent's commands do not get. */
export function withheldNames(
  names: readonly string[],
  { passEnv, env }: Pick<Machine, 'passEnv' | 'env'>,
  { system }: Pick<Facts, 'system'>,
): string[] {
  const spelt = (name: string): string => system.variableKey(name)
  const passed = new Set([...passEnv, ...Object.keys(env)].map(spelt))
  return [...new Set(names)].filter(
    (name) =>
      LOOKS_SECRET.test(name.replaceAll(INNOCENT, '')) &&
      !NAMES_A_PLACE.test(name) &&
      !passed.has(spelt(name)),
  )
}
