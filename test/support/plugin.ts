// The plugin as it would be installed, built from today's source with no pnpm and no dist/.
import { cpSync, globSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { compileBundles, writeBundles, type Part } from '../../scripts/bundles.ts'
import { CHECKOUT } from './basics.ts'

/** Puts the package's files in `folder`. */
export async function buildPackage(folder: string, parts?: Part[]): Promise<void> {
  const shipped = ['package.json', ...manifest.files.filter((pattern) => pattern !== 'dist')]
  for (const path of globSync(shipped, { cwd: CHECKOUT })) {
    cpSync(join(CHECKOUT, path), join(folder, path), { recursive: true })
  }
  writeBundles(await compileBundles(parts), join(folder, 'dist'))
}

/** Leaves what `dsh plugin add` would. test/e2e/install.test.ts runs the real thing. */
export async function installPlugin(dshHome: string, profile: 'headless' | 'web'): Promise<void> {
  const folder = join(dshHome, 'profiles', profile)
  const app = profile === 'web' ? '@deepseek-ai/dsh-web-app' : '@deepseek-ai/dsh-headless'
  mkdirSync(folder, { recursive: true })
  writeFileSync(
    join(folder, 'package.json'),
    JSON.stringify({
      name: `dsh-profile-${profile}`,
      private: true,
      dependencies: { [manifest.name]: manifest.version },
      dsh: { profile: { bundles: ['@deepseek-ai/dsh-base', app, manifest.name] } },
    }),
  )
  const parts: Part[] = ['plugin', 'rows']
  if (profile === 'web') parts.push('browser')
  await buildPackage(join(folder, 'node_modules', manifest.name), parts)
}
