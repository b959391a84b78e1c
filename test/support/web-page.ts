// dsh's page in Chromium, driven as a person would drive it.
import assert from 'node:assert/strict'
import { basename } from 'node:path'
import { after } from 'node:test'
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core'
import type { Api } from '../../src/dsh/web/api.ts'
import { launchBrowser } from './browser.ts'
import type { DshWeb } from './dsh-web.ts'
import type { TestDsh } from './dsh.ts'

/** Calls one of the plugin's browser methods. A refusal throws its message. */
export async function callPlugin<Method extends keyof Api>(
  web: DshWeb,
  method: Method,
  input: Parameters<Api[Method]>[0],
): Promise<ReturnType<Api[Method]>> {
  const response = await fetch(`${web.url}/farhand/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(input),
  })
  const body = await response.json()
  assert(response.ok, body?.message)
  return body
}

/** One dsh web and one page for a test file. They and the machines end with it. */
export async function visit(dsh: TestDsh, machines: { stop(): Promise<void> }[]) {
  const [web, browser] = await Promise.all([dsh.web(), launchBrowser()])
  const ui = await DshPage.open(browser, web)
  after(async () => {
    await browser.close()
    await web.stop()
    await Promise.all(machines.map((machine) => machine.stop()))
  })
  return { web, browser, ui, page: ui.page, keyboard: ui.page.keyboard }
}

export class DshPage {
  readonly page: Page
  /** Exceptions that the page's scripts did not catch. */
  readonly errors: Error[] = []

  static async open(browser: Browser, web: DshWeb, options: BrowserContextOptions = {}) {
    const page = await browser.newPage({ locale: 'en-US', reducedMotion: 'reduce', ...options })
    const opened = new DshPage(page)
    await page.goto(web.url)
    return opened
  }

  private constructor(page: Page) {
    this.page = page
    page.on('pageerror', (error) => this.errors.push(error))
  }

  /** dsh shows a notice at the first visit to a home. */
  async dismissWelcome(): Promise<void> {
    await this.page.getByRole('button', { name: /^(Continue|继续)$/ }).click()
  }

  dialog(name: string | RegExp): Locator {
    return this.page.getByRole('dialog', { name })
  }

  card(machine: string): Locator {
    return this.page.getByRole('article', { name: machine, exact: true })
  }

  /** By the start of its label, such as `gpu: Connected`. */
  badge(label: string): Locator {
    return this.page.locator(`button.fh-badge[aria-label^="${label}"]`)
  }

  row(title: string): Locator {
    return this.page.getByRole('treeitem').getByText(title, { exact: true })
  }

  box(label: string): Locator {
    return this.page.getByLabel(label, { exact: true })
  }

  /** Fills in boxes by their labels, in order. */
  async fill(boxes: Record<string, string>): Promise<void> {
    for (const [label, text] of Object.entries(boxes)) await this.box(label).fill(text)
  }

  click(name: string, within: Locator | Page = this.page): Promise<void> {
    return within.getByRole('button', { name, exact: true }).click()
  }

  async openMachines(): Promise<void> {
    await this.click('Settings')
    await this.click('Machines')
  }

  onCard(machine: string, text: string): Locator {
    return this.card(machine).getByText(text, { exact: true })
  }

  async addMachine(boxes: Record<string, string>): Promise<void> {
    await this.click('Add machine')
    await this.fill(boxes)
    await this.click('Test connection')
    await this.click('Save')
    await this.dialog('Add machine').waitFor({ state: 'detached' })
  }

  async editMachine(name: string, boxes: Record<string, string>): Promise<void> {
    await this.click('Edit', this.card(name))
    await this.fill(boxes)
    await this.click('Save')
    await this.dialog(`Edit ${name}`).waitFor({ state: 'detached' })
  }

  async tryCommand(machine: string, command: string): Promise<void> {
    const box = this.box(`Command to run on ${machine}`)
    if (!(await box.isVisible())) await this.click('Try a command', this.card(machine))
    await box.fill(command)
    await box.press('Enter')
  }

  async openPicker(tab: 'Local' | 'Remote'): Promise<Locator> {
    await this.click('Add workspace')
    const picker = this.dialog('Add workspace')
    await picker.getByRole('tab', { name: tab }).click()
    return picker
  }

  /** Leaves a new session open in that folder; with no machine, on the hub. */
  async addWorkspace(path: string, machine?: string): Promise<void> {
    const picker = await this.openPicker(machine ? 'Remote' : 'Local')
    if (machine) await picker.getByRole('combobox', { name: 'Machine' }).selectOption(machine)
    await picker.getByRole('combobox', { name: 'Folder' }).fill(path)
    await this.click('Open', picker)
    const title = machine ? new RegExp(`^${machine}: .*${basename(path)}$`) : basename(path)
    await this.page.getByRole('button', { name: 'Choose workspace' }).getByText(title).waitFor()
  }

  async send(prompt: string): Promise<void> {
    await this.page.locator('textarea').fill(prompt)
    await this.page.keyboard.press('Enter')
  }
}
