import { type Browser, type BrowserContextOptions, chromium, type LaunchOptions, type Page } from '@playwright/test'
import { provideChromium } from '../../scripts/test-tools/chromium'
import type { Belfry } from './belfry'
import type { Scratch } from './scratch'

/** Keep Chromium from calling home, and from resolving any name but this computer's. */
export const LOOPBACK_ONLY_FLAGS = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
]

export async function chromiumOptions(): Promise<LaunchOptions> {
  return { executablePath: await provideChromium(), args: ['--disable-gpu', ...LOOPBACK_ONLY_FLAGS] }
}

/** For benchmarks. A test has the `browser` fixture. */
export async function launchBrowser(scratch: Scratch): Promise<Browser> {
  const browser = await chromium.launch(await chromiumOptions())
  scratch.defer(() => browser.close())
  return browser
}

/** Signs a new browser page in to the running app, on the Sandbox page. What the page logs or throws joins the scratch's logs. */
export async function openDashboard(
  scratch: Scratch,
  browser: Browser,
  belfry: Belfry,
  options: BrowserContextOptions = {},
): Promise<Page> {
  const context = await browser.newContext({ locale: 'en-US', viewport: { width: 1280, height: 800 }, ...options })
  scratch.defer(() => context.close())
  const page = await context.newPage()
  const lines: string[] = []
  page.on('console', (message) => lines.push(message.text()))
  page.on('pageerror', (error) => lines.push(error.stack ?? error.message))
  scratch.logs.push({ name: 'dashboard', read: () => lines.join('\n') })
  await page.goto(`${await belfry.signInUrl()}&page=sandbox`)
  return page
}
