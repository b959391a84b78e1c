import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { listAliases } from '../../src/ssh/aliases.ts'
import { parseSshCommandLine } from '../../src/ssh/command-line.ts'
import { tidyEnter } from '../../src/ssh/remote-command.ts'
import { joinWords, splitWords } from '../../src/ssh/words.ts'
import { quote, tempFolder } from '../support/basics.ts'
import { Random } from '../support/random.ts'

test('aliases are listed in order, through Include, without patterns', async () => {
  const folder = tempFolder()
  mkdirSync(join(folder, 'more hosts'))
  const files = {
    config:
      '\uFEFFHost one two # old\r\n HostName not-an-alias\r\nHost *\r\n  include "more hosts/*" absent\r\nhost="last" *.lab !no\r\n#Host hidden\r\n',
    'more hosts/b': `Host b one\nInclude ${folder}/config`,
    'more hosts/a': 'Host = a\nHost "unclosed',
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  assert.deepEqual(await listAliases(join(folder, 'config')), ['one', 'two', 'a', 'b', 'last'])
  assert.deepEqual(await listAliases(join(folder, 'absent')), [])
})

test('a pasted ssh command keeps what reaches the host, and reports the rest', () => {
  const line = `$ ssh -Ap2222 -i "C:\\My Keys\\id" \\\r\n -L 80:db:80 me@box -t -o 'ProxyCommand=nc %h %p' tmux a\n`
  assert.deepEqual(parseSshCommandLine(line), {
    login: 'me@box',
    sshArgs: ['-A', '-p', '2222', '-i', 'C:\\My Keys\\id', '-o', 'ProxyCommand=nc %h %p'],
    enter: [],
    ignored: ['-L 80:db:80', '-t', 'tmux a'],
  })
  assert.throws(() => parseSshCommandLine('ssh -p 22'), /names no host/)
  assert.throws(() => parseSshCommandLine('ssh -i "key box'), /never closed/)
  assert.throws(() => parseSshCommandLine('ssh --port 22 box'), /no option --port/)
})

test('ssh is found behind a path or sshpass, and a login is read as a shell would', () => {
  for (const [line, login, sshArgs = []] of [
    ['/usr/bin/ssh -t -i key me@host', 'me@host', ['-i', 'key']],
    [String.raw`C:\Windows\System32\OpenSSH\ssh.exe me@host`, 'me@host'],
    ['TERM=xterm sshpass -p secret ssh -p 22 me@host', 'me@host', ['-p', '22']],
    [String.raw`ssh CORP\\al@host`, String.raw`CORP\al@host`],
    [String.raw`ssh "CORP\\al"@host`, String.raw`CORP\al@host`],
    [
      String.raw`ssh CORP\al@host -i \\nas\keys\id`,
      String.raw`CORP\al@host`,
      ['-i', String.raw`\\nas\keys\id`],
    ],
    ['Al Jones@host', 'Al Jones@host'],
    ['me@host -i /keys/ssh', 'me@host', ['-i', '/keys/ssh']],
  ]) {
    const parsed = parseSshCommandLine(line)
    assert.deepEqual([parsed.login, parsed.sshArgs], [login, sshArgs])
    assert.doesNotMatch(JSON.stringify(parsed), /secret/)
  }
  for (const [line, advice] of [
    ['gcloud compute ssh vm --zone x', /--dry-run/],
    ['sudo ssh gpu', /without sudo/],
    ['sshpass -p secret me@host', /^(?!.*secret).*starts with ssh/],
    ['mosh me@host', /starts with ssh/],
  ]) {
    assert.throws(() => parseSshCommandLine(line), { code: 'not-ssh', message: advice })
  }
})

test('a remote command that leads elsewhere becomes `enter`, which a second reading leaves alone', () => {
  const SRUN = '--overlap --unbuffered --nodes=1 --ntasks=1'
  for (const [command, enter] of [
    ['docker exec -it app bash', 'docker exec -i app'],
    ['docker exec -ti -u root -w/srv bash /bin/zsh -l', 'docker exec -i -u root -w /srv bash'],
    ['sudo podman container exec --tty app sh', 'sudo podman container exec -i app'],
    ['docker compose -f a.yml exec web bash', 'docker compose -f a.yml exec -T web'],
    [`"docker exec -it app bash -c 'cd /srv; exec tmux a'"`, 'docker exec -i app'],
    [
      `"cd app && docker-compose exec web sh"`,
      `sh -c 'cd app && exec "$@"' sh docker-compose exec -T web`,
    ],
    ['kubectl -n prod exec -it pod -c app -- bash', 'kubectl -n prod exec -i pod -c app --'],
    ['kubectl exec --stdin --tty pod bash', 'kubectl exec -i pod --'],
    ['sudo -iu deploy', 'sudo -i -u deploy'],
    [`'bash -lc "exec sudo -u deploy $SHELL -l"'`, 'sudo -u deploy'],
    ['sudo su - deploy', `sudo su -l -- deploy -c 'exec "$@"' sh`],
    ['srun --jobid 42 --overlap --pty bash', `srun --jobid 42 ${SRUN}`],
    [
      'srun --jobid=42 -w n1 apptainer shell --nv a.sif',
      `srun --jobid=42 -w n1 ${SRUN} apptainer exec --nv a.sif`,
    ],
    ['tmux attach', ''],
    ['zsh -l', ''],
    [`'. venv/bin/activate; bash'`, ''],
    [`'cd /srv/docker; bash'`, ''],
    [`'conda activate ml && tmux a 2>&1 || exec $SHELL'`, ''],
  ]) {
    const parsed = parseSshCommandLine(`ssh -t web ${command}`)
    assert.equal(joinWords(parsed.enter), enter)
    assert.deepEqual(tidyEnter(parsed.enter), parsed.enter)
  }
  assert.deepEqual(
    tidyEnter(splitWords('docker exec -it app bash')),
    splitWords('docker exec -i app'),
  )
  assert.deepEqual(tidyEnter(splitWords('sudo -u a ~/in -t')), splitWords('sudo -u a ~/in -t'))
})

test('a remote command that cannot be judged is refused, unless `enter` is given', () => {
  for (const [command, code = 'unclear-command'] of [
    ['./enter-box'],
    ['ssh inner'],
    ['docker exec -it app python'],
    [`'docker exec -it $(docker ps -q) bash'`],
    [`'DOCKER_HOST=x docker exec -it app bash'`],
    [`'docker start app && docker exec -it app bash'`],
    [`'tmux new -A "sudo -i"'`],
    ['bash enter.sh'],
    ['source enter.sh'],
    ['docker run -it debian bash', 'new-place-each-time'],
    ['srun -p gpu --pty bash', 'new-place-each-time'],
  ]) {
    assert.throws(() => parseSshCommandLine(`ssh web ${command}`), { code }, command)
    assert.deepEqual(parseSshCommandLine(`ssh web ${command}`, { hasEnter: true }).enter, [])
  }
})

test('words quoted for a shell come back unchanged', () => {
  const random = new Random()
  for (let round = 0; round < 500; round++) {
    const words = Array.from({ length: random.int(0, 4) }, () => random.text(random.int(0, 8)))
    assert.deepEqual(splitWords(words.map(quote).join(' ')), words)
    assert.deepEqual(splitWords(joinWords(words)), words)
  }
})
