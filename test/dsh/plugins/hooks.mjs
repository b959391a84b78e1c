// Runs a command at the start of each session, with the calls that dsh's hook plugins make.
export const inject = ['shell']

export function apply(ctx) {
  ctx.on('agent/session-start', ({ agent }) => {
    const { cwd } = agent.session.header
    const request = {
      command:
        '{ uname -n; echo "$CLAUDE_PROJECT_DIR"; cat; } >hook.tmp; touch ~/by-hook; mv hook.tmp hook.txt',
      stdin: JSON.stringify({ transcript_path: `${process.env.DSH_HOME}/session.jsonl`, cwd }),
      workdir: cwd,
      env: { CLAUDE_PROJECT_DIR: cwd },
    }
    ctx.shell.run(ctx.shell.resolve(request)).catch(console.error)
  })
}
