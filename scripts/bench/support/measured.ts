import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { mustRun, tempFolder } from '../../../test/support/basics.ts'
import { buildPackage } from '../../../test/support/plugin.ts'

/** Builds the farhand command. The result runs it, and gives its peak memory in MB. */
export async function measuredFarhand(): Promise<(...args: string[]) => Promise<number>> {
  const folder = tempFolder('command')
  await buildPackage(folder, ['command'])
  const peak = join(folder, 'peak')
  const atExit = `import { writeFileSync } from 'node:fs'
    process.on('exit', () => writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)))`
  const preload = `--import=data:text/javascript,${encodeURIComponent(atExit)}`
  return async (...args) => {
    await mustRun([process.execPath, preload, join(folder, 'dist/farhand.js'), ...args])
    return (Number(readFileSync(peak, 'utf8')) * 1024) / 1e6
  }
}
