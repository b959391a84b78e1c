/** What `farhand` and the built-in model in dsh tell each other: a line of JSON each, on dsh's stdio. */

/** Sets our lines apart from whatever else dsh prints. */
export const MARK = 'farhand-selftest '

export const SELFTEST_SERVICE = 'farhandSelftest'

export type Report =
  /** Every row has loaded, or failed to. */
  | { kind: 'booted'; loaded: boolean }
  /** dsh asks the model. `result` is that of the last call, as a model would read it. */
  | { kind: 'asked'; context: string; result: string }

/** The end of the input means that dsh should finish. */
export interface Call {
  name: string
  args: object
  /** The permission mode under which it is made. */
  mode: string
}
