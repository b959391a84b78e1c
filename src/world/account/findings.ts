import type { Facts } from '../../link/facts.ts'
import type { Machine } from '../../machines/machine.ts'
import { shellQuote } from '../../shell-quote.ts'
import { withPackageCaches } from '../sandbox/caches.ts'
import { whyNoSandbox } from '../sandbox/consent.ts'
import type { Account } from './account.ts'
import { allNames } from './environment.ts'
import { finding, type Finding } from './finding.ts'
import { withheldNames } from './withheld.ts'

/** The doctor's findings on the shell, the tools and the sandbox. */
export function accountFindings(machine: Machine, facts: Facts, account: Account): Finding[] {
  return [
    ...shellFindings(machine, facts, account),
    ...toolFindings(facts, account),
    ...sandboxFindings(machine, account),
  ]
}

function shellFindings(machine: Machine, facts: Facts, account: Account): Finding[] {
  const { loginFaults, profile } = account
  const { shell, os, arch, home } = facts
  const text = `${shell} on ${os} ${arch}, at home in ${home}.`
  const fix = "Make the start-up files finish unattended, or set PATH in this machine's `env`."
  const findings = [
    finding('ok', 'shell.ok', { shell, os, arch, home }, text),
    ...loginFaults.map((fault) =>
      finding('warning', 'shell.no-login-environment', { shell }, fault, fix),
    ),
  ]
  const withheld = withheldNames(allNames(profile, facts), machine, facts).sort()
  if (withheld.length > 0) {
    const names = withheld.join(', ')
    findings.push(
      finding(
        'ok',
        'shell.withheld',
        { names },
        `These look like secrets, so the model's commands do not get them: ${names}.`,
        `To pass one on: farhand set ${machine.name} passEnv=${[...machine.passEnv, withheld[0]].join(',')}`,
      ),
    )
  }
  if (facts.stateDir === undefined) {
    findings.push(
      finding(
        'warning',
        'shell.nothing-writable',
        {},
        'No folder is writable, so commands end if the link drops, and long output is cut.',
        'Let the account write in /tmp or its home.',
      ),
    )
  }
  return findings
}

function toolFindings({ system }: Facts, { programs }: Account): Finding[] {
  const toolSet = { gnu: 'GNU', busybox: 'BusyBox', bsd: 'BSD', powershell: 'PowerShell' }[
    system.tools
  ]
  const extras = ['bash', 'rg', 'git'].filter((name) => programs[name])
  const found = [toolSet, ...extras].join(', ')
  const findings = [finding('ok', 'tools.ok', { found }, `Found ${found}.`)]
  if (system.name === 'posix' && !programs['bash']) {
    const text = "There is no bash, so the model's commands run in sh, and some will fail."
    findings.push(finding('warning', 'tools.no-bash', {}, text, 'Install bash there.'))
  }
  if (!programs['rg']) {
    const text = 'There is no ripgrep, so grep uses slower stock tools.'
    const fix = 'For large trees, install ripgrep there.'
    findings.push(finding('warning', 'tools.no-ripgrep', {}, text, fix))
  }
  return findings
}

function sandboxFindings({ name, writable }: Machine, account: Account): Finding[] {
  const { sandbox: runner, sandboxFaults, survey } = account
  if (runner === 'account') {
    const text = 'This account is the sandbox: commands can do all that it can.'
    return [finding('ok', 'sandbox.account', {}, text)]
  }
  if (writable.includes('/')) {
    const text = '`writable` has /, so workspace-write means full access to this machine.'
    return [finding('ok', 'sandbox.full-access', {}, text)]
  }
  if (runner === undefined) {
    const text = `Nothing can confine commands, so each needs your approval or full access. ${whyNoSandbox(account)}`
    const fix = `If the account itself is the sandbox, as in a container: farhand set ${name} confinement=account`
    return [{ ...finding('warning', 'sandbox.none', {}, text, fix), faults: sandboxFaults }]
  }

  const values = { runner, writable: writable.join(', ') }
  const also = values.writable && ` They may also write in ${values.writable}.`
  const text = `Commands are confined by ${runner}, which a probe confirmed.${also}`
  const setting = shellQuote(`writable=${withPackageCaches(writable).join(',')}`)
  const offer = writable.includes('~/.cache')
    ? undefined
    : `To let them fill the usual package caches: farhand set ${name} ${setting}`
  const findings = [finding('ok', 'sandbox.ok', values, text, offer)]
  const version = survey?.landlockVersion ?? 0
  if (runner === 'landlock' && version < 3) findings.push(oldLandlock(version))
  return findings
}

function oldLandlock(version: number): Finding {
  const renames =
    version < 2
      ? ' It also refuses to rename a file into another folder: mv copies instead, but some package managers fail.'
      : ''
  return finding(
    'warning',
    'sandbox.old-landlock',
    { version },
    `This kernel's Landlock cannot stop a program from emptying a file outside the workspace with truncate().${renames}`,
    'Use Linux 6.2 or later, or allow this account user namespaces.',
  )
}
