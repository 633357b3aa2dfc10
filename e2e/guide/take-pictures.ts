/**
 * Takes the pictures in docs/images, in both languages, from the built app: on the demo's input, and on the guide's own
 * files with stand-ins for its robot, phone and server. It needs Linux:
 *
 *   npm run build && npx tsx e2e/guide/take-pictures.ts
 */
import { join } from 'node:path'
import { type Browser, expect, type Locator, type Page } from '@playwright/test'
import { root } from '../../scripts/support/paths'
import { provideDesktop } from '../../scripts/test-tools/desktop'
import { HOUR } from '../../src-shared/time'
import { computerIn } from '../computers/rig'
import { createBelfry } from '../support/belfry'
import { launchBrowser, openDashboard } from '../support/browser'
import { startDesktop } from '../support/desktop'
import { createDsh } from '../support/dsh'
import { launchApp } from '../support/electron'
import { startPhones } from '../support/phones'
import { runProcess } from '../support/process'
import { type Scratch, withScratch } from '../support/scratch'
import { blocksOf } from './blocks'
import { startHosts } from './rig'

const LANGUAGES = { en: { LANG: 'en_US.UTF-8', suffix: '' }, 'zh-CN': { LANG: 'zh_CN.UTF-8', suffix: '.zh-CN' } }
type Language = keyof typeof LANGUAGES

const SCALE = 1.5
const MARGIN = 8
const WINDOW = { width: 1060, height: 2600 }
const POPUP_WIDTH = 380
const PATIENT = { timeout: 60_000 }
/** Where it is now about nine in the morning, so that the demo's night is last night. */
const hoursWest = ((new Date().getUTCHours() - 9 + 35) % 24) - 11
const timezoneId = `Etc/GMT${hoursWest < 0 ? '' : '+'}${hoursWest}`

const hoursAgo = (hours: number) => new Date(Date.now() - (hours + hoursWest) * HOUR).toISOString().slice(0, 16)

const show = (page: Page, fragment: string) => page.evaluate((hash) => void (location.hash = hash), fragment)

async function boxAround(parts: Locator[]) {
  const boxes = await Promise.all(parts.map(async (part) => (await part.boundingBox())!))
  const [x, y] = [Math.min(...boxes.map((box) => box.x)) - MARGIN, Math.min(...boxes.map((box) => box.y)) - MARGIN]
  const width = Math.max(...boxes.map((box) => box.x + box.width)) + MARGIN - x
  const height = Math.round(Math.max(...boxes.map((box) => box.y + box.height)) + MARGIN - y)
  return { x, y, width, height }
}

/** The part of the page that holds all of these. */
const around = async (...parts: Locator[]) =>
  parts[0].page().screenshot({ clip: await boxAround(parts), animations: 'disabled' })

function createCamera(scratch: Scratch, browser: Browser, language: Language) {
  const { LANG, suffix } = LANGUAGES[language]
  Object.assign(scratch.env, { LANG, TZ: timezoneId })
  const looks = { locale: language, timezoneId, deviceScaleFactor: SCALE, viewport: WINDOW }
  return {
    open: (belfry: ReturnType<typeof createBelfry>, more = {}) =>
      openDashboard(scratch, browser, belfry, { ...looks, ...more }),
    /** Puts the shots side by side, with a palette, which makes the file a third of the size. */
    async save(name: string, ...shots: Buffer[]) {
      const files = await Promise.all(shots.map((shot, index) => scratch.write(`${name}-${index}.png`, shot)))
      const file = join(root, 'docs/images', `${name}${suffix}.png`)
      await runProcess(scratch, 'convert', [...files, '+append', '+dither', '-colors', '128', '-strip', `PNG8:${file}`])
      console.log(file)
    },
  }
}
type Camera = ReturnType<typeof createCamera>

async function onTheDemo(scratch: Scratch, { open, save }: Camera) {
  const [, home] = await createBelfry(scratch)
    .start(['demo'])
    .waitForOutput(/BELFRY_HOME=(.+)\n/)
  const demo = createBelfry({ ...scratch, belfryHome: home })

  await expect.poll(async () => (await demo.api('app.status')).overall, PATIENT).toBe('critical')
  const page = await open(demo, { viewport: { ...WINDOW, width: 1280 } })
  await show(page, 'page=sessions')
  await page.locator('.session-name').first().waitFor()
  const lastText = page.getByRole('row').nth(4).locator('td > *').first()
  await save('sessions', await around(page.locator('.needs-you-header'), lastText))

  await page.setViewportSize(WINDOW)
  await show(page, `page=report&range=custom&from=${hoursAgo(10)}&to=${hoursAgo(5.5)}`)
  await page.locator('.report-actions li').first().waitFor()
  const cards = page.locator('.report .card')
  await save('report', await around(page.locator('.report-verdict'), cards.last()))

  const shown = [cards.nth((await cards.count()) - 2), cards.last()]
  const { height } = await boxAround(shown)
  const popup = await open(demo, { viewport: { width: POPUP_WIDTH, height }, colorScheme: 'dark' })
  await show(popup, 'view=popup')
  await popup.locator('.popup article').first().waitFor()
  await save('overview', await around(...shown), await popup.screenshot({ animations: 'disabled' }))
}

async function onTheGuide(scratch: Scratch, { open, save }: Camera, language: Language) {
  const belfry = createBelfry(scratch)
  const [{ sshd, server, hosts }, phones] = await Promise.all([
    startHosts(scratch),
    startPhones(scratch),
    startDesktop(scratch),
    createDsh(scratch),
  ])
  // Aliases lead to loopback, so that the pictures show the guide's names.
  const aliases = Object.entries(hosts).map(([name, standIn]) => {
    const [user, host, port] = standIn.split(/[@:]/)
    return `Host ${name.split('@')[1]}\n  HostName ${host}\n  Port ${port}\n  User ${user}\n`
  })
  await scratch.write(join(scratch.home, '.ssh/config'), aliases.join(''))
  const [checks, config] = blocksOf('docs/guide.md')
    .filter(({ label }) => label.startsWith('jsonc'))
    .map(({ lines }) => JSON.parse(lines.join('').replaceAll('pi@', '')))
  const channel =
    language === 'en' ? { id: 'telegram', ...phones.telegram.channel } : { id: 'feishu-app', ...phones.feishu.channel }
  await belfry.writeChecks(checks)
  await belfry.writeConfig({ ...config, language, channels: [channel] })
  await scratch.write(join(belfry.home, 'known_hosts'), await sshd.knownHost())
  await Promise.all([belfry.cli(['plugin', 'install']), server.belfry.serve({ env: { LANG: scratch.env.LANG } })])
  await launchApp(scratch)
  await belfry.ready()
  await belfry.cli(['channel', 'test'])
  const page = await open(belfry)
  const cards = page.locator('main .card')

  await show(page, 'page=alerts&tab=channels')
  await page.getByRole('heading', { name: channel.id }).waitFor()
  await save('channel', await around(cards.first()))

  await show(page, 'page=night')
  await page.locator('.finding').first().waitFor()
  await save('night', await around(page.locator('main .notice').first(), cards.last()))

  await belfry.writeChecks(JSON.stringify(checks).replace('"min":20', '"min":101'))
  await expect.poll(async () => (await belfry.status()).alerts, PATIENT).toHaveLength(1)
  await show(page, 'page=checks')
  await page.locator('.interlock').waitFor()
  // The uptime arrives after the list.
  await page.getByRole('cell', { name: /^\d\d(\.\d)?%$/ }).waitFor()
  await save(
    'interlock',
    await around(cards.filter({ has: page.getByRole('table') }), cards.filter({ has: page.locator('.interlock') })),
  )

  await belfry.api('computers.save', { values: { id: 'build', host: 'build.local' } })
  await computerIn(belfry, 'connected')
  await show(page, 'page=settings')
  await page.locator('.computer-row').waitFor()
  await page.locator('.setup-profiles').waitFor()
  await save('computer', await around(page.locator('#settings-computers')))
}

await provideDesktop()
await withScratch(async (shared) => {
  const browser = await launchBrowser(shared)
  for (const language of Object.keys(LANGUAGES) as Language[]) {
    for (const take of [onTheDemo, onTheGuide]) {
      await withScratch((scratch) => take(scratch, createCamera(scratch, browser, language), language))
    }
  }
})
