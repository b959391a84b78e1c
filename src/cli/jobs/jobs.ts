import { waitForJob } from '../../jobs/follow.ts'
import { stateOf } from '../../jobs/job.ts'
import { KeptJobs, STOP_GRACE_SECONDS } from '../../jobs/jobs.ts'
import { splitSelectors } from '../../machines/select.ts'
import type { World } from '../../world/world.ts'
import { defineCommand, UsageError, type Command } from '../command.ts'
import { countOf, secondsOf } from '../numbers.ts'
import { noteOutage } from '../output.ts'
import { inSession, worldsOf, type Session } from '../session.ts'
import { listJobs } from './list.ts'
import { printLog } from './log.ts'

const TIMED_OUT = 124
/** Each action, and the options that it takes. */
const ACTIONS: Record<string, string[]> = {
  list: [],
  log: ['follow', 'lines'],
  wait: ['timeout'],
  stop: ['grace'],
  remove: [],
}

export const jobs: Command = defineCommand({
  usage: '[<machines> | log|wait|stop|remove <machine>:<job>]',
  help: `
Shows the jobs that run on without this computer. Start one with farhand exec --detach.

  farhand jobs                    on all machines; or name some, as for exec
  farhand jobs log gpu:train -f
  farhand jobs wait gpu:train     exits as the job did; 1 if it was stopped or interrupted
  farhand jobs stop gpu:train
  farhand jobs remove gpu:train   deletes the record and log of a job that has ended

  -f, --follow             log: go on until the job ends, across dropped links
  -n, --lines <count>      log: begin this many lines before its end
  -t, --timeout <seconds>  wait: give up after this long, with status 124
  --grace <seconds>        stop: the time between TERM and KILL (${STOP_GRACE_SECONDS})`,
  options: {
    follow: { type: 'boolean', short: 'f' },
    lines: { type: 'string', short: 'n' },
    timeout: { type: 'string', short: 't' },
    grace: { type: 'string' },
  },
  operands: [0, 2],
  async run({ values, operands, json, report }) {
    const [action, subject] = actionOf(operands)
    const stray = Object.keys(values).find(
      (key) => key !== 'json' && !ACTIONS[action]!.includes(key),
    )
    if (stray) throw new UsageError(`--${stray} does not go with ${action}.`)
    if (json && values.follow) throw new UsageError('--json does not go with --follow.')
    const lines = countOf('--lines', values.lines)
    const timeout = secondsOf('--timeout', values.timeout)
    const grace = secondsOf('--grace', values.grace)

    return inSession(async (session) => {
      if (action === 'list') return listJobs(subject, session, json, report)
      const { world, name } = await jobAt(subject, session)
      const machine = world.machine.name
      const { signal } = session
      const onOutage = (): void => noteOutage(machine)
      if (action === 'log') {
        await printLog(
          world,
          name,
          { signal, onOutage, lines, follow: values.follow },
          json && report,
        )
        return 0
      }
      if (action === 'remove') {
        await new KeptJobs(world, signal).remove(name)
        report({ machine, removed: name }, `Removed ${machine}:${name}.`)
        return 0
      }
      const job =
        action === 'stop'
          ? await new KeptJobs(world, signal).stop(name, grace)
          : await waitForJob(world, name, {
              signal,
              onOutage,
              timeoutMs: timeout && timeout * 1000,
            })
      report({ machine, ...job }, `${machine}:${job.name}: ${stateOf(job)}`)
      if (action === 'stop') return job.state === 'running' ? 1 : 0
      if (job.state === 'running') return TIMED_OUT
      return job.state === 'exited' ? (job.exitCode ?? 1) : 1
    })
  },
})

function actionOf([first = '*', second]: string[]): [action: string, subject: string] {
  const isAction = Object.hasOwn(ACTIONS, first)
  if (!isAction && second === undefined) return ['list', first]
  if (isAction && (second !== undefined || first === 'list')) return [first, second ?? '*']
  throw new UsageError(
    isAction
      ? `Name the job, as in: farhand jobs ${first} gpu:train`
      : `${JSON.stringify(first)} is not one of log, wait, stop and remove.`,
  )
}

async function jobAt(text: string, session: Session): Promise<{ world: World; name: string }> {
  const [, login, name] = /^(.+):([^:]+)$/.exec(text) ?? []
  const [world, ...others] = login ? await worldsOf(splitSelectors(login), session) : []
  if (world && name && others.length === 0) return { world, name }
  throw new UsageError('Name one machine and its job, as in gpu:train.')
}
