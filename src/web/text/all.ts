// The one set of texts. `fault.<code>` words a fault, with its values in braces.
import { en } from './en.ts'
import { faultsEn } from './faults-en.ts'
import { faultsZh } from './faults-zh.ts'
import { zh } from './zh.ts'

export const TEXTS = {
  en: { ...en, ...faultsEn },
  zh: { ...zh, ...faultsZh },
}
