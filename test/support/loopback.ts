// A private sshd for where there are no namespaces. It is this machine, as this user.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { findProgram, freePort, tempFolder, waitFor } from './basics.ts'
import { writeSshFiles } from './sshd.ts'

export async function startLoopbackSshd(name: string) {
  const folder = tempFolder('loopback')
  const [files, workspace, home] = ['sshd', 'app', 'home'].map((part) => join(folder, part))
  const port = await freePort()
  mkdirSync(workspace)
  mkdirSync(home)
  await writeSshFiles({
    folder,
    seenAs: files,
    name,
    user: userInfo().username,
    port,
    dialPort: port,
    passwordOnly: false,
    sshdConfig: `SetEnv "HOME=${home}" "PATH=${process.env.PATH}"\nPermitUserRC no`,
    sshConfig: '',
  })
  const log = join(files, 'log')
  const args = ['-D', '-f', join(files, 'config'), '-E', log]
  const sshd = spawn(findProgram('sshd')!, args, { stdio: 'ignore' })
  sshd.unref()
  process.on('exit', () => sshd.kill())
  await waitFor('sshd', () => {
    assert.equal(sshd.exitCode, null, `sshd did not start:\n${readFileSync(log, 'utf8')}`)
    return existsSync(join(files, 'pid'))
  })
  return { name, workspace, sshConfig: join(folder, 'ssh_config'), stop: async () => sshd.kill() }
}
