import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, renameSync, rmdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { removePath } from '../local-files.ts'

/** Holders do one read and one write, so a lock this old has lost its owner to a reused PID. */
const ABANDONED_MS = 30_000

/**
 * Runs `action` while no other process does so for the same `lock`.
 *
 * The lock is a folder holding one file named after its owner. It is moved into place whole, and
 * only an empty folder can be removed, so two processes that both find it stale cannot both win.
 */
export async function withLock<Result>(lock: string, action: () => Result): Promise<Result> {
  const deadline = performance.now() + 2 * ABANDONED_MS
  while (performance.now() < deadline) {
    const owner = `${process.pid}_${Date.now()}_${randomUUID()}`
    if (acquire(lock, owner)) {
      try {
        return action()
      } finally {
        release(lock, owner)
      }
    }
    const holder = holderOf(lock)
    if (holder === undefined || isAbandoned(holder)) release(lock, holder)
    await delay(2 + Math.random() * 10)
  }
  throw new Error(`Cannot lock ${lock}: if no other farhand or dsh is busy, delete it.`)
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

function acquire(lock: string, owner: string): boolean {
  const claim = `${lock}.${owner}`
  mkdirSync(claim, { mode: 0o700 })
  try {
    writeFileSync(join(claim, owner), '')
    renameSync(claim, lock)
    return true
  } catch (error) {
    removePath(claim)
    const taken = process.platform === 'win32' ? ['EPERM'] : ['ENOTEMPTY', 'EEXIST']
    if (taken.includes((error as NodeJS.ErrnoException).code ?? '')) return false
    throw error
  }
}

function release(lock: string, owner: string | undefined): void {
  if (owner) removePath(join(lock, owner))
  try {
    rmdirSync(lock)
  } catch {
    // Another process has taken or removed it already.
  }
}

function holderOf(lock: string): string | undefined {
  try {
    return readdirSync(lock)[0]
  } catch {
    return undefined
  }
}

function isAbandoned(holder: string): boolean {
  const [pid = 0, since = 0] = holder.split('_').map(Number)
  return !isRunning(pid) || Math.abs(Date.now() - since) > ABANDONED_MS
}
