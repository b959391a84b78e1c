// /fleet in Chromium.
import { join } from 'node:path'
import type { Browser, Locator, Page } from 'playwright-core'

export class FleetPage {
  readonly page: Page
  /** Exceptions that the page's scripts did not catch. */
  readonly errors: Error[] = []

  static async open(browser: Browser, url: string): Promise<FleetPage> {
    const permissions = ['clipboard-read', 'clipboard-write']
    const opened = new FleetPage(await browser.newPage({ locale: 'en-US', permissions }))
    await opened.page.goto(url)
    return opened
  }

  private constructor(page: Page) {
    this.page = page
    page.on('pageerror', (error) => this.errors.push(error))
  }

  section(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true })
  }

  row(machine: string): Locator {
    return this.page.getByRole('row').filter({ has: this.page.getByText(machine, { exact: true }) })
  }

  relay(name: string): Locator {
    return this.page.getByRole('listitem', { name, exact: true })
  }

  get dialog(): Locator {
    return this.page.getByRole('dialog')
  }

  click(name: string, within: Locator | Page = this.page): Promise<void> {
    return within.getByRole('button', { name, exact: true }).click()
  }

  see(text: string | RegExp, within: Locator | Page = this.page): Promise<void> {
    return within.getByText(text).first().waitFor()
  }

  gone(text: string | RegExp): Promise<void> {
    return this.page.getByText(text).first().waitFor({ state: 'detached' })
  }

  /** Gives the line, as copied with the keyboard. */
  async invite(): Promise<string> {
    await this.click('Create invitation')
    await this.page.locator('button:focus', { hasText: 'Copy' }).press('Enter')
    await this.see('Copied')
    return this.page.evaluate(() => navigator.clipboard.readText())
  }

  async typeCode(code: string): Promise<void> {
    await this.page.getByLabel('Pairing code').fill(code)
    await this.page.keyboard.press('Enter')
  }

  async addRelay(destination: string, name: string): Promise<void> {
    const relays = this.section('Relays')
    const opener = relays.getByRole('button', { name: 'Add a relay' })
    if (await opener.isVisible()) await opener.click()
    await relays.getByLabel('SSH destination').fill(destination)
    await relays.getByLabel('Name').fill(name)
    await this.page.keyboard.press('Enter')
  }

  /** Set SCREENSHOTS to a folder to look at the page, wide and light, and narrow and dark. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.SCREENSHOTS
    if (!folder) return
    for (const [width, colorScheme] of [
      [390, 'dark'],
      [1100, 'light'],
    ] as const) {
      await this.page.setViewportSize({ width, height: 1200 })
      await this.page.emulateMedia({ colorScheme })
      await this.page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) })
    }
  }
}
