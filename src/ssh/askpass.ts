import { once } from 'node:events'
import { closeSync, openSync, writeSync } from 'node:fs'
import { createInterface } from 'node:readline/promises'
import { Writable } from 'node:stream'
import { ReadStream } from 'node:tty'
import { Queue } from '../queue.ts'
import type { Place } from './config.ts'

/**
 * `sudo` is the password that a machine's `enter` wants. `sign-in` takes no answer: its prompt
 * sends the person to a web page, and is withdrawn when the login goes on or there is more text.
 */
export type QuestionKind = 'password' | 'passphrase' | 'code' | 'host-key' | 'sudo' | 'sign-in'

export interface Question {
  machineId: string | undefined
  machine: string
  kind: QuestionKind
  /** In ssh's or the server's words. It says which host or key is meant, which may be a jump host. */
  prompt: string
  /** Where the login that asks leads, which no prompt says in full. For sudo, `enter` is part. */
  place: Place
  /** 1 at first; more when this prompt's last answer was refused. */
  attempt: number
  /** What came of the answer. */
  verdict: Promise<Verdict>
}

export type Verdict = 'accepted' | 'refused' | 'unknown'

/** Puts a question to a person. `undefined` declines it; a host key is accepted by `yes`. */
export type Asker = (question: Question, signal: AbortSignal) => Promise<string | undefined>

const [KEYBOARD, SCREEN] =
  process.platform === 'win32' ? ['\\\\.\\CONIN$', '\\\\.\\CONOUT$'] : ['/dev/tty', '/dev/tty']

/** Two machines may ask at once, and there is one keyboard. */
const turns = new Queue()

/** Asks on the controlling terminal, as ssh would. With none, it can only show a sign-in link. */
export function terminalAsker(): Asker {
  return (question, signal) => {
    const { machine, kind, prompt, attempt } = question
    if (kind === 'sign-in') return showSignIn(question, signal)
    const line = `${attempt > 1 ? 'Not accepted. ' : ''}[${machine}] ${prompt}`
    return askOnTerminal(line, { secret: kind !== 'host-key', signal })
  }
}

/** `undefined` if there is no terminal, or the person declines. */
export function askOnTerminal(
  prompt: string,
  { secret = false, signal }: { secret?: boolean; signal: AbortSignal },
): Promise<string | undefined> {
  return turns.run(async () =>
    signal.aborted || !hasTerminal() ? undefined : readLine(prompt, secret, signal),
  )
}

function hasTerminal(): boolean {
  try {
    closeSync(openSync(KEYBOARD, 'r+'))
    return true
  } catch {
    return false
  }
}

async function showSignIn({ machine, prompt }: Question, signal: AbortSignal): Promise<undefined> {
  process.stderr.write(`[${machine}] ${prompt}\n[${machine}] Waiting for the login to go on.\n`)
  await once(signal, 'abort')
}

async function readLine(
  prompt: string,
  secret: boolean,
  signal: AbortSignal,
): Promise<string | undefined> {
  const screen = openSync(SCREEN, 'w')
  const input = new ReadStream(openSync(KEYBOARD, 'r+'))
  const output = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      if (!secret) writeSync(screen, chunk)
      done()
    },
  })
  const reader = createInterface({ input, output, terminal: true, historySize: 0 })
  try {
    if (secret) writeSync(screen, prompt)
    return await reader.question(secret ? '' : prompt, { signal })
  } catch {
    return undefined // Ctrl-C, Ctrl-D, or ssh no longer waits.
  } finally {
    reader.close()
    input.destroy()
    if (secret) writeSync(screen, '\n')
    closeSync(screen)
  }
}
