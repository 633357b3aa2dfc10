import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { chromium, type Page } from '@playwright/test'
import { postToHub } from '../../src-main/hub/client'
import { chromiumOptions } from '../support/browser'
import type { Scratch } from '../support/scratch'
import { expect, test } from '../support/test'
import { expectAccessible, goTo } from './page-checks'

const linux = { tag: '@linux' }
const heading = (page: Page) => page.getByRole('heading', { level: 1 })
const codeOf = (url: string) => new URL(url).hash.slice('#code='.length)

function filesWith(folder: string, text: string): string[] {
  const spellings = [Buffer.from(text), Buffer.from(text, 'utf16le')]
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, String(name)))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .filter((file) => spellings.some((bytes) => readFileSync(file).includes(bytes)))
}

/** `opened` gives what any process could read on the browser's command line. */
async function standInForBrowser(scratch: Scratch) {
  const opener = await scratch.write('bin/xdg-open', '#!/bin/sh\necho "$1" > "$0.url"\n')
  chmodSync(opener, 0o755)
  const env = { DISPLAY: ':987', PATH: dirname(opener) + delimiter + scratch.env.PATH }
  return { env, opened: () => existsSync(`${opener}.url`) && readFileSync(`${opener}.url`, 'utf8') }
}

test('a reload, Back and a second tab stay signed in, with no token on disk', async ({ belfry, scratch }) => {
  const server = await belfry.serve()
  const profile = join(scratch.dir, 'profile')
  const browser = await chromium.launchPersistentContext(profile, { ...(await chromiumOptions()), locale: 'en-US' })
  scratch.defer(() => browser.close())
  const page = browser.pages()[0]!
  const signIn = async (tab: Page) => {
    const answer = tab.waitForResponse('**/api/sign-in')
    await tab.goto((await belfry.cli(['open', '--print'])).stdout.trim())
    return (await (await answer).json()).result
  }

  await signIn(page)
  await expect(heading(page)).toHaveText('Sessions')
  await goTo(page, 'Checks')
  await expect(heading(page)).toHaveText('Checks')
  await page.reload()
  await expect(heading(page)).toHaveText('Checks')
  await page.goto('about:blank')
  await page.goBack()
  await expect(heading(page)).toHaveText('Checks')

  const second = await browser.newPage()
  await second.goto(server.url)
  await expect(heading(second)).toHaveText('Checks')
  await goTo(second, 'Settings')
  await expect.poll(async () => (await belfry.api('app.info')).lastPlace).toBe('page=settings')
  await second.close()

  await server.stop()
  await expect(page.getByRole('alert')).toContainText('belfry open')
  await belfry.serve({ port: Number(new URL(server.url).port) })
  await expect(heading(page)).toHaveText('This page is signed out')
  await expect(page.getByText('belfry open')).toBeVisible()
  await expectAccessible(page, 'the signed-out screen')
  const third = await browser.newPage()
  const { token, countersign } = await signIn(third)
  await expect(heading(third)).toHaveText('Settings')
  await expect(heading(page)).toHaveText('Checks')
  await third.reload()
  await expect(heading(third)).toHaveText('Settings')

  await browser.close()
  // The address is in the profile, so the search can find what is there.
  expect(filesWith(profile, 'page=checks')).not.toEqual([])
  expect([token, countersign].flatMap((secret) => filesWith(scratch.dir, secret))).toEqual([])
})

test(
  'the code on the browser’s command line is of no use to a reader',
  linux,
  async ({ belfry, scratch, page, browser }) => {
    const server = await belfry.serve()
    const { env, opened } = await standInForBrowser(scratch)
    const terminal = await scratch.write('terminal.cjs', 'process.stderr.isTTY = true')

    async function open() {
      const command = belfry.start(['open'], { env: { ...env, NODE_OPTIONS: `--require=${terminal}` } })
      const [line] = await command.waitForOutput(/^http\S+\n/m)
      const [, pin] = await command.waitForOutput(/type: (\d{6})/)
      await expect.poll(opened).toBe(line)
      return { url: line.trim(), pin: pin!, command }
    }

    const noDisplay = await belfry.cli(['open'], { env: { NODE_OPTIONS: `--require=${terminal}` } })
    expect(noDisplay.stderr).toMatch(/^Open this address in a browser\./)

    const read = await open()
    expect(read.command.output()).toContain('Opening your browser. Use this address only if no page appears.')
    expect(new URL(read.url).port).not.toBe(new URL(server.url).port)
    expect(await postToHub(server.url, 'sign-in', { code: codeOf(read.url) })).toEqual({ ticket: expect.any(String) })
    await page.goto(read.url)
    await expect(heading(page)).toHaveText('A sign-in link was used twice')
    await page.screenshot({ path: test.info().outputPath('twice.png') })
    await expect.poll(() => readFileSync(join(belfry.home, 'belfry.log'), 'utf8')).toContain('code came twice')
    expect(await read.command.exited).toMatchObject({ code: 1, stderr: expect.stringContaining('was used twice') })

    const { url, pin, command } = await open()
    await page.goto(url)
    await page.getByLabel('PIN').fill(pin === '000000' ? '111111' : '000000')
    await expect(page.getByRole('alert')).toContainText('That is not the PIN')
    await expectAccessible(page, 'the PIN screen')
    await page.screenshot({ path: test.info().outputPath('pin.png') })
    // Its console would close with it, and the PIN with that.
    expect(command.child.exitCode).toBeNull()
    await page.keyboard.type(pin)
    await expect(heading(page)).toHaveText('Sessions')
    expect((await command.exited).code).toBe(0)

    // A printed address has no PIN, so its first user is signed out when it comes again.
    const printed = (await belfry.cli(['open', '--print'])).stdout.trim()
    await page.goto(printed)
    await expect(heading(page)).toHaveText('Sessions')
    await expect(postToHub(server.url, 'sign-in', { code: codeOf(printed) })).rejects.toThrow('used twice')
    await expect(heading(page)).toHaveText('This page is signed out')

    const late = await open()
    const stranger = await browser.newPage({ locale: 'en-US' })
    await stranger.goto(late.url)
    await expect(stranger.getByLabel('PIN')).toBeVisible()
    await server.stop()
    await stranger.getByLabel('PIN').fill(late.pin)
    await expect(heading(stranger)).toHaveText('Belfry did not answer')
    await stranger.screenshot({ path: test.info().outputPath('unanswered.png') })
    await stranger.close()
  },
)

test('with no terminal, no code goes on a command line or to a log', linux, async ({ belfry, scratch, page }) => {
  await belfry.serve()
  const { env, opened } = await standInForBrowser(scratch)

  const overSsh = await belfry.cli(['open'], { env: { ...env, SSH_CONNECTION: '::1 1 ::1 22' } })
  await page.goto(overSsh.stdout.trim())
  await expect(heading(page)).toHaveText('Sessions')
  expect(opened()).toBe(false)

  const { code, stdout, stderr } = await belfry.cli(['open'], { env })
  expect([code, stdout]).toEqual([1, ''])
  expect(stderr).toMatch(/^[^#\d]*no terminal[^#\d]*--print[^#\d]*$/)
  await expect.poll(opened).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\n$/)
  await page.goto(String(opened()))
  await expect(heading(page)).toHaveText('This page is signed out')
  await expect(page.getByText('Run this in a terminal')).toBeVisible()
})
