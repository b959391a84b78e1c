// Stands in for dsh and its pnpm, whose native parts are Linux's here. It does what `setup` asks of them.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { cp, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'

const args = process.argv.slice(2)
const profile = join(homedir(), '.dsh', 'profiles', args[args.indexOf('--profile') + 1])
const installed = join(profile, 'node_modules', 'dsh-farhand')

if (args[0] === '--version') console.log('0.1.0-rc.8')
else if (args[0] === 'plugin') {
  const spec = args.at(-1)
  await rm(installed, { recursive: true, force: true })
  mkdirSync(installed, { recursive: true })
  await cp(join(profile, spec.replace('file:', '')), installed, { recursive: true })
  const dsh = { profile: { bundles: ['dsh-farhand'] } }
  const manifest = { dependencies: { 'dsh-farhand': spec }, dsh }
  writeFileSync(join(profile, 'package.json'), JSON.stringify(manifest))
} else {
  const loaded = ['dist/index.js', 'src/ssh/enter.sh'].every((file) =>
    existsSync(join(installed, file)),
  )
  console.log(`farhand-selftest ${JSON.stringify({ kind: 'booted', loaded })}`)
  process.stdin.resume()
}
