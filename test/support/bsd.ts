// Linux made as much like macOS as it can be: sh is bash, and there is no /proc, setsid or GNU stat.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { MachineOptions } from './machine-options.ts'

/** A folder of programs that replace the machine's, such as bash 3.2 or a real BSD stat. */
const tools = process.env.BSD_TOOLS

export const BSD = {
  hide: ['setsid', 'rg'],
  share: tools ? { '/opt/bsd': tools } : {},
  setup: readFileSync(join(import.meta.dirname, 'bsd-setup.sh'), 'utf8'),
} satisfies MachineOptions
