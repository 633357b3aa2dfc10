import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { watchFaults } from '../dashboard/page-checks'
import { openPopup } from '../main-job/scenario'
import { openWindow } from '../support/electron'
import { expect, test } from '../support/test'
import {
  getWithLinkToken,
  KEPT_COPIES,
  linkFrames,
  sourceShowing,
  storedFiles,
  textOf,
  toldToModel,
  watchTray,
} from './places'
import { APP_ENV, DEFINITION_MARK, FROM_LOGINS, MARKUP, plantInSession, plantInSettings, SECRET_MARK } from './planted'

test.describe.configure({ timeout: 300_000 })

const CONTROL_CHARACTER = /.{0,40}(?![\t\r\n])\p{Cc}.{0,20}/gu
const FORGED_LINE = /^\W*Check door.*/gm

const FROM_CHECKS = ['near-reply', 'near-log', 'near-stderr']
const FROM_REPLY = ['near-pair *** *** site=${env:ROBOT_SITE}', 'time_to_first_token 0.21 is above 0.1']
const FROM_CALLS = ['near-command', 'near-error', 'near-rule', 'near-approval']

const matchesOf = (text: string, pattern: RegExp) => [...new Set(text.match(pattern))]

test(
  'planted secrets and markup, through DSH and the tray app to every place that shows or keeps text',
  { tag: '@linux' },
  async ({ scratch, belfry, dsh, desktop, launchApp, httpServer }) => {
    const { robot, hook, refusing, encodedLogin } = await plantInSettings(belfry, httpServer)
    const [app, { web, runUntilApproval }] = await Promise.all([launchApp({ env: APP_ENV }), plantInSession(dsh)])
    const trayText = await watchTray(app)
    const toasts = () => textOf(desktop.notifications())
    const webhooks = () => textOf(hook.requests.map(({ body }) => JSON.parse(body)))
    const anySecret = new RegExp(`.{0,60}(?:${SECRET_MARK}|${encodedLogin.slice(0, 16)}).{0,20}`, 'gi')

    /** The place holds the words that stood beside the secrets, so it would have held the secrets too. */
    function expectNoSecret(place: string, text: string, beside: string[]) {
      const missing = beside.filter((word) => !text.includes(word))
      expect.soft({ missing, secrets: matchesOf(text, anySecret) }, place).toEqual({ missing: [], secrets: [] })
    }
    function expectPlainText(place: string, text: string, beside: string[]) {
      expectNoSecret(place, text, beside)
      expect.soft([...matchesOf(text, CONTROL_CHARACTER), ...matchesOf(text, FORGED_LINE)], place).toEqual([])
    }

    await expect.poll(webhooks).toMatch(/near-reply[^]*near-stderr|near-stderr[^]*near-reply/)
    const { session, approval } = await runUntilApproval()
    await expect.poll(() => [toasts(), webhooks()].every((text) => text.includes('near-approval'))).toBe(true)
    await expect.poll(trayText).toContain('near-title')
    const whileWaiting = await belfry.api('app.status', {}, 'link')
    await approval.reject()
    await session.turnEnd()
    await expect.poll(() => [toasts(), webhooks()].every((text) => text.includes('near-model'))).toBe(true)
    expect(textOf([robot.requests[0], refusing.requests[0].url])).toMatch(/Zq7xquery[^]*Zq7xenv[^]*Zq7xpath/)

    await test.step('the model, notifications and the tray', async () => {
      expectPlainText('model', toldToModel(web.model), [...FROM_CHECKS, 'near-env', 'no-flash', MARKUP])
      expectPlainText('webhook', webhooks(), [...FROM_CHECKS, 'near-title', 'near-approval', 'near-model', MARKUP])
      expectPlainText('toasts', toasts(), [
        'near-reply',
        'near-approval',
        'near-model',
        '&lt;i id=planted&gt;&amp;amp;',
      ])
      expect.soft(desktop.notifications().filter(({ body }) => body.includes('<'))).toEqual([])
      expectPlainText('tray', await trayText(), ['near-title <i id=planted>&&amp;</i>'])
    })

    await test.step('the terminal', async () => {
      const commands = {
        status: [...FROM_CHECKS, 'near-title', MARKUP],
        'status --json': [...FROM_CHECKS, 'near-env', 'near-title'],
        check: [...FROM_CHECKS, MARKUP],
        'check --json': [...FROM_CHECKS, ...FROM_REPLY, 'near-env'],
        doctor: ['runtime-checks.json'],
        'channel test': ['refusing', '403'],
      }
      await Promise.all(
        Object.entries(commands).map(async ([line, beside]) => {
          const { stdout, stderr } = await belfry.cli(line.split(' '), { env: APP_ENV })
          expectPlainText(line, stdout + stderr, beside)
          expect.soft(stdout, line).not.toContain('\u202e')
        }),
      )
    })

    await test.step('exports', async () => {
      for (const format of ['csv', 'json']) {
        const [calls, checks] = await Promise.all(
          ['history.exportCalls', 'history.exportChecks'].map((method) => belfry.api(method, { format })),
        )
        expectPlainText(`calls.${format}`, calls.text, [...FROM_CALLS, ...FROM_LOGINS, 'rejected ***'])
        expectPlainText(`checks.${format}`, checks.text, [...FROM_CHECKS, ...FROM_REPLY, 'near-env', MARKUP])
        expect(calls.rows).toBe(10 + 2 * FROM_LOGINS.length)
        expect(calls.text.split("'=near-formula")).toHaveLength(format === 'csv' ? 4 : 1)
      }
    })

    await test.step('every page, and the popup', async () => {
      const page = await openWindow(app, belfry)
      const faults = watchFaults(page)
      const views = {
        'page=sandbox': 'near-command',
        'page=sessions': MARKUP,
        [`page=sessions&session=${session.id}`]: 'near-error',
        'page=sessions&tab=cost': MARKUP,
        'page=sessions&tab=calls': 'near-rule',
        'page=timeline': 'near-model',
        'page=checks': MARKUP,
        'page=checks&check=probe': 'near-stderr',
        'page=control': 'near-rule',
        'page=alerts': MARKUP,

        'page=alerts&tab=channels': '403',
        'page=settings': 'Theme',
        'page=checks&check=robot': 'near-url',
      }
      await expect(page.getByRole('navigation').first()).toBeVisible()
      for (const [fragment, shown] of Object.entries(views)) {
        await page.evaluate((hash) => (location.hash = hash), fragment)
        expectNoSecret(fragment, await sourceShowing(page, shown), [])
      }
      await page.getByRole('dialog').getByRole('button', { name: 'Edit' }).click()
      expectNoSecret('the form', await sourceShowing(page, 'Trial run'), ['near-url', DEFINITION_MARK])
      expectNoSecret('the popup', await sourceShowing(await openPopup(app, desktop), MARKUP), ['near-title'])
      expect(faults).toEqual([])
    })

    await test.step('the link token reads no secret and no definition', async () => {
      const open = [
        'app.status',
        'app.summary',
        'checks.run',
        'agents.connections',
        'activity.sessions',
        'activity.board',
      ]
      const methods = textOf([whileWaiting, await Promise.all(open.map((name) => belfry.api(name, {}, 'link')))])
      const places: Record<string, [string, string[]]> = {
        methods: [methods, [...FROM_CHECKS, ...FROM_CALLS, 'near-title']],
        socket: [await linkFrames(belfry, scratch.workspace), [...FROM_CHECKS, 'near-env']],
        metrics: [await getWithLinkToken(belfry, '/metrics'), ['robot', 'bash']],
        snapshot: [await getWithLinkToken(belfry, '/sandbox-monitor/api/snapshot'), ['bash']],
      }
      for (const [place, [text, beside]] of Object.entries(places)) {
        expectNoSecret(place, text, beside)
        expect.soft(text, place).not.toContain(DEFINITION_MARK)
      }
    })

    await test.step('its reset touches no history, budget or alert', async () => {
      const kept = async () => ({
        calls: (await belfry.api('history.calls')).items,
        cost: (await belfry.api('history.cost')).total,
        today: (await belfry.api('activity.totals')).today,
        sessions: (await belfry.api('activity.sessions')).map(({ tokens, outcomes }: any) => [tokens, outcomes]),
        alerts: (await belfry.api('alerts.open')).map(({ id, kind }: any) => `${kind} ${id}`).sort(),
      })
      const before = await kept()
      expect(before.alerts.map((alert: string) => alert.split(' ')[0])).toEqual(['budget', 'check', 'check', 'error'])
      await belfry.api('activity.reset', {}, 'link')
      expect(await belfry.api('activity.totals')).toMatchObject({ calls: 0, tokens: { output: 0 } })
      expect(await kept()).toEqual(before)
    })

    await test.step('files, among them the spool, which holds each frame as it was sent', async () => {
      const files = storedFiles(belfry)
      const named = (start: string) => textOf(Object.entries(files).filter(([name]) => name.startsWith(start)))
      expectNoSecret('spool', named('spool'), [
        ...FROM_CALLS,
        ...FROM_LOGINS,
        'near-prompt',
        'near-title',
        'near-model',
      ])
      expectNoSecret('history', named('history.db'), [
        ...FROM_CHECKS,
        ...FROM_CALLS,
        ...FROM_LOGINS,
        'near-title',
        'near-model',
      ])
      expectNoSecret('alerts.json', named('alerts.json'), [...FROM_CHECKS, 'near-model'])
      expectNoSecret('state log', named('state_log'), ['near-error', ...FROM_LOGINS])
      expectNoSecret('any file', textOf(files), [])
      for (const copy of KEPT_COPIES.map((name) => join(belfry.home, name))) {
        expect.soft(statSync(copy).mode & 0o077, copy).toBe(0)
        expect.soft(readFileSync(copy, 'utf8'), copy).toContain('${env:ROBOT_ID}')
        expect.soft(readFileSync(copy, 'utf8'), copy).not.toContain(APP_ENV.ROBOT_ID)
      }
      expectNoSecret("the app's output", scratch.logs.find(({ name }) => name === 'electron')!.read(), [])
    })
  },
)
