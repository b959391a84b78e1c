import { chromium, type Browser } from 'playwright-core'
import { findProgram } from './basics.ts'
import { fileNeeds } from './needs.ts'

/** The system's Chromium, headless; CHROMIUM may name another. Without one the test file ends. */
export function launchBrowser(): Promise<Browser> {
  if (!process.env.CHROMIUM) fileNeeds('chromium')
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? findProgram('chromium')!,
    args: ['--disable-gpu', '--disable-quic'],
  })
}
