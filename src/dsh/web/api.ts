import type { FleetApi } from './fleet/protocol.ts'
import type { SessionApi, SettingsApi } from './protocol.ts'

/** Every method that the browser can call, by feature. */
export type Api = SessionApi & SettingsApi & FleetApi
