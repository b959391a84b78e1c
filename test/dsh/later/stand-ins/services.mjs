// Services that later versions of dsh add, each reduced to the calls that it makes on the providers.
export const inject = ['fs', 'subprocess', 'sandbox', 'systemPrompt', 'sandboxPolicy']

const COLLECTED = { stdin: 'ignore', stdout: { maxBytes: 4096 }, stderr: { maxBytes: 4096 } }

async function output(subprocess, argv, cwd, stdio) {
  const child = subprocess.spawn({ argv, cwd, stdio: { ...COLLECTED, ...stdio }, graceMs: 1000 })
  await child.done
  return child.collected.stdout.readFrom(0).text.trim()
}

export function apply(ctx) {
  // dsh: packages/session/working-directory/src/index.ts at 014d02b9
  ctx.provide('workingDirectory', {
    ensure: async () => 'checked by dsh',
    set: async () => 'changed by dsh',
  })

  // dsh: packages/ptc-runtime/ptc-runtime-node/src/index.ts at 010b6884
  ctx.provide('ptcRuntime', {
    async run(program, workspaceRoot, callTool) {
      const node = await ctx.subprocess.resolveExecutable(process.execPath)
      const argv = [node, '-p', program, ctx.fs.processPathFromHostPath('/the/bootstrap.js')]
      const confined = await ctx.sandbox.confine(argv, { mode: 'workspace-write', workspaceRoot })
      return [
        await output(ctx.subprocess, confined.argv, workspaceRoot, { control: 'pipe' }),
        await callTool(),
      ]
    },
  })

  // dsh: packages/api/terminal-controller/src/index.ts at 336ee0d7
  ctx.provide('terminalController', {
    shells: (_agent, name) => ctx.subprocess.resolveExecutable(name),
  })

  // dsh: packages/api/workspace-files/src/search.ts at 2d463af8
  ctx.provide('workspaceFiles', {
    async search({ workspaceRoot }) {
      const cwd = ctx.fs.processPath(await ctx.fs.resolve(workspaceRoot))
      return output(ctx.subprocess, ['/in/dsh/bin/rg', '--files'], cwd)
    },
  })

  ctx.plugin({
    name: 'workspace-changes',
    apply: (recorder) =>
      recorder.provide('workspaceChanges', {
        git: () => recorder.subprocess.resolveExecutable('git'),
        snapshot: (cwd) => output(recorder.subprocess, ['true'], cwd),
      }),
  })

  // dsh: packages/context/harness-dev-context/src/index.ts at 032cd273
  ctx.systemPrompt.context({ name: 'harness:source', order: 1, text: 'HUB-CHECKOUT' })
  ctx.systemPrompt.context({ name: 'app:web-surface', order: 2, text: 'HUB-URL' })

  // `--add-dir`. dsh: packages/sandbox/sandbox-policy/src/index.ts at 2cc4d25b
  const policies = ctx.sandboxPolicy[Symbol.for('cordis.original')]
  const resolve = policies.resolve.bind(policies)
  const additionalWritableRoots = process.env.ADD_DIR?.split(':')
  policies.resolve = (request) => ({ ...resolve(request), additionalWritableRoots })
}
