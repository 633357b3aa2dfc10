import {
  test as base,
  type BrowserContextOptions,
  type ElectronApplication,
  type Page,
  type TestFixture,
} from '@playwright/test'
import { type Belfry, createBelfry } from './belfry'
import { chromiumOptions, openDashboard } from './browser'
import { type Desktop, startDesktop } from './desktop'
import { createDsh, type Dsh } from './dsh'
import { type AppOptions, launchApp } from './electron'
import { type Handler, type HttpServer, startHttpServer } from './http'
import { type Mosquitto, startMosquitto } from './mosquitto'
import { createScratch, type Scratch } from './scratch'
import { type Sshd, startSshd } from './sshd'

export { expect } from '@playwright/test'

/** Each test is a new user. What it starts listens on loopback, and is stopped when it ends. */
interface Fixtures {
  /** Where `scratch` is made, if not in the usual place. */
  scratchParent: string | undefined
  /** That user's folders and environment. */
  scratch: Scratch
  /** The built `belfry` command. Nothing runs until the test asks. */
  belfry: Belfry
  /** Real DSH with the built plugin and a scripted model. Naming it puts `dsh` and `pnpm` on the user's PATH. */
  dsh: Dsh
  /** A virtual desktop. Like `sshd`, `mosquitto` and `launchApp`, it needs `{ tag: '@linux' }`. */
  desktop: Desktop
  sshd: Sshd
  mosquitto: Mosquitto
  httpServer: (handler?: Handler) => Promise<HttpServer>
  /** A signed-in Chromium page. Needs the app running. */
  openDashboard: (options?: BrowserContextOptions) => Promise<Page>
  /** Starts the tray app on the virtual desktop, and waits until its hub answers. */
  launchApp: (options?: AppOptions) => Promise<ElectronApplication>
}

const LOG_TAIL_CHARS = 4000

function printedLogs({ logs }: Scratch): string {
  // A polled command is there many times, and only its last run matters.
  const lastRuns = new Map(logs.map(({ name, read }) => [name, read().slice(-LOG_TAIL_CHARS)]))
  return [...lastRuns].flatMap(([name, text]) => (text ? `$ ${name}\n${text}` : [])).join('\n')
}

/** The tag is how other systems know to leave the test out, so a missing one fails here too. */
function linuxOnly<T>(start: (scratch: Scratch) => Promise<T>): TestFixture<T, { scratch: Scratch }> {
  return async ({ scratch }, provide, { tags }) => {
    if (!tags.includes('@linux')) throw new Error("This test needs Linux: give it { tag: '@linux' }")
    await provide(await start(scratch))
  }
}

export const test = base.extend<Fixtures>({
  launchOptions: [
    async ({ launchOptions }, provide) => provide({ ...launchOptions, ...(await chromiumOptions()) }),
    { scope: 'worker' },
  ],
  scratchParent: undefined,
  scratch: async ({ scratchParent }, provide, testInfo) => {
    const scratch = await createScratch(scratchParent)
    await provide(scratch)
    if (testInfo.status !== testInfo.expectedStatus) {
      await testInfo.attach('processes', {
        path: await scratch.write(testInfo.outputPath('processes.log'), printedLogs(scratch)),
        contentType: 'text/x-log',
      })
    }
    await scratch.close()
  },
  belfry: ({ scratch }, provide) => provide(createBelfry(scratch)),
  dsh: async ({ scratch }, provide) => provide(await createDsh(scratch)),
  desktop: linuxOnly(startDesktop),
  sshd: linuxOnly(startSshd),
  mosquitto: linuxOnly(startMosquitto),
  httpServer: ({ scratch }, provide) => provide((handler) => startHttpServer(scratch, handler)),
  openDashboard: ({ scratch, browser, belfry }, provide) =>
    provide((options) => openDashboard(scratch, browser, belfry, options)),
  launchApp: ({ scratch, belfry, desktop: _started }, provide) =>
    provide(async (options) => {
      const app = await launchApp(scratch, options)
      await belfry.ready()
      return app
    }),
})
