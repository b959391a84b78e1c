// Writes dist/. With --check it writes nothing, and fails if dist/ is not what the source gives.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import { parseArgs } from 'node:util'
import { compileBundles, writeBundles } from './bundles.ts'

const dist = join(import.meta.dirname, '../dist')
const { values } = parseArgs({ options: { check: { type: 'boolean' } } })
const bundles = await compileBundles()

if (values.check) {
  const stale = staleFiles()
  if (stale.length > 0) {
    console.error(`Out of date: ${stale.join(', ')}. Run "npm run bundle" and commit the result.`)
    process.exitCode = 1
  }
} else {
  rmSync(dist, { recursive: true, force: true })
  writeBundles(bundles, dist)
}

function staleFiles(): string[] {
  mkdirSync(dist, { recursive: true })
  const present = new Map(
    readdirSync(dist).map((name) => [name, readFileSync(join(dist, name), 'utf8')]),
  )
  return [...new Set([...present.keys(), ...bundles.keys()])]
    .filter((name) => present.get(name) !== bundles.get(name))
    .map((name) => relative('.', join(dist, name)))
}
