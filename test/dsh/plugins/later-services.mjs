// Services that later versions of dsh add, each reduced to the calls that it makes on the providers.
export const inject = ['fs', 'subprocess', 'sandbox', 'systemPrompt']

const COLLECTED = { stdin: 'ignore', stdout: { maxBytes: 4096 }, stderr: { maxBytes: 4096 } }

async function output(subprocess, argv, cwd, stdio) {
  const child = subprocess.spawn({ argv, cwd, stdio: { ...COLLECTED, ...stdio }, graceMs: 1000 })
  await child.done
  return child.collected.stdout.readFrom(0).text.trim()
}

export function apply(ctx) {
  ctx.provide('workingDirectory', {
    ensure: async () => 'checked by dsh',
    set: async () => 'changed by dsh',
  })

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

  ctx.provide('terminalController', {
    shells: (_agent, name) => ctx.subprocess.resolveExecutable(name),
  })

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

  // Listeners no longer see the tools.
  ctx.on(
    'system-prompt/assemble',
    async (assembly, _, next) => {
      const { tools } = assembly
      delete assembly.tools
      return { ...(await next()), tools }
    },
    { prepend: true },
  )
}
