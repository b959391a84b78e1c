// Mounts the guard on a context whose root is found as from 0.2.2-rc.3.
// dsh: docs/upgrade-guide/v0.2.2-rc.2/cordis-root-and-intercept-metadata/guide.md at a7beca9f
import { join } from 'node:path'

export async function apply(ctx) {
  const folder = join(process.env.DSH_HOME, 'profiles/headless/node_modules/dsh-farhand')
  const guard = await import(join(folder, 'dist/guard.js'))
  guard.apply(
    ctx.extend({
      [Symbol.for('cordis.root')]: ctx.root,
      get root() {
        throw new Error('cannot get property "root" without inject')
      },
    }),
  )
}
