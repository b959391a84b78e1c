// What the ssh tests share.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { SshConnection } from '../../src/ssh/connection.ts'
import { SshError } from '../../src/ssh/errors.ts'
import { findProgram, tempFolder, waitFor } from '../support/basics.ts'

export const SHELL = { command: 'sh', input: "printf '%s' REA DY\n", marker: 'READY' }

export async function dial(t, target, asker?, start = SHELL) {
  const connection = await SshConnection.dial(target, start, asker)
  t.after(() => connection.close())
  return connection
}

/** Runs the channel's last command, and returns what it printed. */
export function finish(channel, script) {
  channel.stdin.end(`${script}; exit\n`)
  return text(channel.stdout)
}

export async function failure(promise): Promise<SshError> {
  const error = await promise.then(
    async (connection) => {
      await connection.close()
      assert.fail('It worked')
    },
    (thrown) => thrown,
  )
  assert(error instanceof SshError, error)
  assert.doesNotMatch(error.message, /\n/)
  return error
}

export function dialFailure(target, asker?) {
  return failure(SshConnection.dial(target, SHELL, asker))
}

/** The machine's target, with `lines` ahead of its own ssh_config. */
export function configured(machine, lines, changes = {}) {
  const file = join(tempFolder('config'), 'ssh_config')
  writeFileSync(file, `${lines}\nMatch all\nInclude "${machine.sshConfig}"\n`)
  return { ...machine.target, sshArgs: ['-F', file], ...changes }
}

/** An asker that gives these answers in turn, and keeps the questions. */
export function answering(...answers) {
  const questions = []
  const asker = async (question) => {
    questions.push(question)
    return answers.shift()
  }
  return Object.assign(asker, {
    questions,
    kinds: () => questions.map(({ kind }) => kind),
    verdicts: () => Promise.all(questions.map(({ verdict }) => verdict)),
  })
}

export function setEnv(t, variables) {
  for (const [name, value] of Object.entries(variables)) {
    const before = process.env[name]
    process.env[name] = value
    t.after(() => (before === undefined ? delete process.env[name] : (process.env[name] = before)))
  }
}

/** Puts a script in ssh's place, in which $ssh is the real one. */
export function wrapSsh(t, script) {
  const folder = tempFolder()
  const text = `#!/bin/sh\nssh=${findProgram('ssh')}\n${script}\n`
  writeFileSync(join(folder, 'ssh'), text, { mode: 0o755 })
  setEnv(t, { PATH: `${folder}:${process.env.PATH}` })
}

export async function startAgent(t) {
  const socket = join(tempFolder(), 'agent')
  const agent = spawn('ssh-agent', ['-D', '-a', socket], { stdio: 'ignore' })
  t.after(() => agent.kill() && once(agent, 'exit'))
  await waitFor('the agent', () => existsSync(socket))
  setEnv(t, { SSH_AUTH_SOCK: socket })
}

/** The hub's live processes whose command line holds `word`. */
export function processesNaming(word) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')
      } catch {
        return ''
      }
    })
    .filter((command) => command.includes(word))
}
