// The one set of texts. `fault.<code>` words a fault, with its values in braces.
import { fleetEn } from '../fleet/text-en.ts'
import { fleetZh } from '../fleet/text-zh.ts'
import { en } from './en.ts'
import { faultsEn } from './faults-en.ts'
import { faultsZh } from './faults-zh.ts'
import { zh } from './zh.ts'

export const TEXTS = {
  en: { ...en, ...faultsEn, ...fleetEn },
  zh: { ...zh, ...faultsZh, ...fleetZh },
}
