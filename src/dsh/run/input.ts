/** What was piped into `farhand run`. */
import { once } from 'node:events'
import { fstatSync, readdirSync, readlinkSync } from 'node:fs'
import { isatty } from 'node:tty'
import { settlesWithin } from '../../link/waiting.ts'
import { readAtMost } from '../../read-at-most.ts'
import { printLine } from '../start-up.ts'
import type { RunOptions } from './options.ts'

const MAX_INPUT_BYTES = 1024 * 1024
const SILENCE_MS = 3000

/** Nothing, if the input is a terminal, is empty, or is a pipe that nobody seems about to write to. */
export async function readInput(mode: RunOptions['input']): Promise<string | undefined> {
  if (mode === 'none' || (mode === 'auto' && isatty(0))) return undefined
  if (!(await settlesWithin(once(process.stdin, 'readable'), SILENCE_MS))) {
    if (mode === 'auto' && !hasWriter()) {
      printLine('No input came within 3 s, so the task starts without it. --stdin waits for it.')
      process.stdin.destroy()
      return undefined
    }
    printLine('Waiting for the input…')
  }
  const bytes = await readAtMost(process.stdin, MAX_INPUT_BYTES)
  if (!bytes) throw new Error('The input is over 1 MiB. Pass a part of it, as with `tail -n 2000`.')
  const text = new TextDecoder().decode(bytes)
  if (text.includes('\0')) throw new Error('The input is not UTF-8 text: it holds NUL bytes.')
  return text.trim() === '' ? undefined : text
}

/**
 * Programs often leave a child's input open and never use it. A pipeline differs: someone has typed
 * it at a terminal or, as Linux can show, the pipe is some process's output.
 */
function hasWriter(): boolean {
  if (isatty(2) && !fstatSync(0).isSocket()) return true
  if (process.platform !== 'linux') return false
  const pipe = openFile('self', 0)
  return readdirSync('/proc').some((pid) => openFile(pid, 1) === pipe)
}

function openFile(pid: string, descriptor: number): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/fd/${descriptor}`)
  } catch {
    return undefined // Not a process, or somebody else's.
  }
}
