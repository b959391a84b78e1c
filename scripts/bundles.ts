// What dist/ holds, and how esbuild makes each part.
import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { build, type BuildOptions, type Plugin } from 'esbuild'

const GENERATED = '// Generated from src/ by "npm run bundle". Do not edit.'

/** An import of a built-in is hoisted and costs start-up time; this loads it on first use. */
const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'builtin' }))
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)})`,
    }))
  },
}

const FOR_NODE: BuildOptions = {
  platform: 'node',
  format: 'esm',
  target: 'node22.19',
  banner: { js: GENERATED },
}

const PARTS = {
  // Split, so that both entries share one copy of each module and its state.
  plugin: {
    ...FOR_NODE,
    entryPoints: { index: 'src/dsh/plugin.ts', world: 'src/dsh/world-plugin.ts' },
    splitting: true,
    chunkNames: 'shared',
  },
  // Each whole in itself, so that it loads even where the plugin does not.
  rows: {
    ...FOR_NODE,
    entryPoints: { guard: 'src/dsh/guard-plugin.ts', selftest: 'src/dsh/selftest/plugin.ts' },
  },
  command: { ...FOR_NODE, entryPoints: { farhand: 'src/cli/main.ts' }, plugins: [lazyBuiltins] },
  // dsh's module loader takes one classic script that registers a CommonJS factory.
  browser: {
    entryPoints: { client: 'src/web/client.tsx' },
    platform: 'browser',
    format: 'cjs',
    target: 'es2022',
    loader: { '.css': 'text' },
    banner: {
      js: `${GENERATED}\nwindow.__ModuleLoader__.load({ id: 'dsh-farhand', factory(require) {\nconst module = { exports: {} };`,
    },
    footer: { js: 'return module.exports;\n} });' },
  },
} satisfies Record<string, BuildOptions>

export type Part = keyof typeof PARTS

/** The text of each file of dist/, by name. */
export async function compileBundles(
  parts = Object.keys(PARTS) as Part[],
): Promise<Map<string, string>> {
  const results = await Promise.all(
    parts.map((part) =>
      build({
        ...PARTS[part],
        absWorkingDir: join(import.meta.dirname, '..'),
        outdir: 'dist',
        bundle: true,
        packages: 'external',
        charset: 'utf8',
        logLevel: 'silent',
        write: false,
      }),
    ),
  )
  const files = results.flatMap((result) => result.outputFiles)
  return new Map(files.map((file) => [basename(file.path), file.text]))
}

export function writeBundles(bundles: Map<string, string>, folder: string): void {
  mkdirSync(folder, { recursive: true })
  for (const [name, text] of bundles) {
    writeFileSync(join(folder, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
  }
}
