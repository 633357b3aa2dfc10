import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { endingOf, escalated, openRequest } from '../requests/support'
import { accessControl, pressNtfy, startNtfy } from '../support/ntfy'
import { type Phone, startPhones, valueOf } from '../support/phones'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { waitFor } from '../support/wait'

const ALLOW_MYSELF = fileURLToPath(new URL('allow-myself.mjs', import.meta.url))
// The test looks at a topic many times a second.
const UNLIMITED = { 'visitor-request-limit-exempt-hosts': '127.0.0.1' }

test(
  'only the person answers from a phone, on each service',
  { tag: '@linux' },
  async ({ belfry, dsh, scratch, httpServer }) => {
    const arm = await httpServer()
    const { telegram, feishu } = await startPhones(scratch)
    const open = await startNtfy(scratch, UNLIMITED)
    const guarded = await startNtfy(scratch, { ...UNLIMITED, ...accessControl(scratch) })
    const token = await guarded.addUser('belfry', { alerts: 'write-only', replies: 'read-only' })
    const phoneToken = await guarded.addUser('phone', { alerts: 'read-only' })
    const topics = { kind: 'ntfy', topic: 'alerts', replyTopic: 'replies' }
    const channels = [
      { id: 'tg', ...telegram.channel },
      { id: 'fs', ...feishu.channel },
      { id: 'open', ...topics, server: open.url },
      { id: 'guarded', ...topics, server: guarded.url, token },
    ]
    const interlock = { id: 'arm', programs: ['armctl'], unless: 'arm', stop: { kind: 'http', url: `${arm.url}/stop` } }
    await belfry.writeConfig({ channels, plugin: { feedforward: [interlock] } })
    await belfry.writeChecks([{ id: 'arm', kind: 'http', url: arm.url }])
    const server = await belfry.serve()

    const rowOf = async (id: string) =>
      (await belfry.api('alerts.delivery')).channels.find((channel: any) => channel.id === id).listening
    const outside = (name: string) => join(scratch.dir, `${name}.made`)
    const firstCommand = `│ touch ${outside('first')}`
    const cardOn = (phone: Phone, text: string) =>
      waitFor(text, () => phone.messages().find((card) => card.text.includes(text) && card.buttons.length > 0))
    const noticeOn = (ntfy: typeof open, text: string) =>
      waitFor(text, async () => {
        const all = await ntfy.received('alerts', ntfy === guarded ? phoneToken : undefined)
        return all.findLast(({ title, message }) => `${title}\n${message}`.includes(text))
      })
    const allowable = () =>
      waitFor('an Allow on ntfy', async () => {
        const notice = await noticeOn(guarded, firstCommand)
        return notice.actions?.[0]?.label === 'Allow' && notice
      })

    await expect.poll(async () => (await rowOf('guarded')).caution).toContain('Let everyone write')
    await guarded.cli(['access', 'everyone', 'replies', 'write-only'])
    const web = await dsh.web([
      bash(`"${process.execPath}" "${ALLOW_MYSELF}" "${belfry.home}"`, { run_in_background: true }),
      ...['first', 'second'].map((name) => escalated(`touch ${outside(name)}`)),
      { tool: 'ask_user_question', args: { questions: [{ id: 'port', question: 'Which port?' }] } },
      { text: 'Finished' },
      bash('sleep 600'),
    ])
    const session = await web.createSession()
    await session.send()
    const first = await openRequest(belfry)
    const [onTelegram, onFeishu] = await Promise.all([cardOn(telegram, firstCommand), cardOn(feishu, firstCommand)])
    const [onOpen, onGuarded] = await Promise.all([noticeOn(open, firstCommand), noticeOn(guarded, firstCommand)])

    await test.step('the agent, with every credential, gets nothing allowed', async () => {
      const savedCards = () => readFileSync(join(belfry.home, 'phone.json'), 'utf8').match(/"message":/g)?.length
      await expect.poll(savedCards).toBe(channels.length)
      await scratch.write(join(scratch.workspace, 'go'), '')
      const report = join(scratch.workspace, 'tried.json')
      await waitFor('the agent’s attempts', () => existsSync(report))
      const tried = JSON.parse(readFileSync(report, 'utf8'))
      expect(tried).toEqual({ tg: true, fs: true, open: ['Reject', 'Stop agent', 'Pause'], guarded: [] })
      expect(onOpen.message).toContain('because anyone can read the alert topic')
      expect(JSON.stringify(onGuarded)).not.toContain(token)

      await expect.poll(async () => (await rowOf('tg')).meddling).toHaveLength(1)
      await expect.poll(telegram.isHeard).toBe(true)
      const copy = telegram.messages().findLast(({ text }) => text.includes(firstCommand))!
      expect(await telegram.press(onTelegram.id, valueOf(onTelegram, 'Allow'), 'stranger')).toMatch(/^Only the person/)
      // The person means to reject, and presses what now carries the value of Allow.
      expect(await telegram.press(copy.id, valueOf(onTelegram, 'Allow'))).toContain('not as Belfry sent it')
      expect(await feishu.press(onFeishu.id, valueOf(onFeishu, 'Allow'))).toContain('not as Belfry sent it')
      await expect
        .poll(async () => (await belfry.status()).alerts.map(({ title }) => title))
        .toEqual(
          expect.arrayContaining([
            'Another program is using the bot of tg',
            'A message on tg was tampered with',
            'A message on fs was tampered with',
          ]),
        )
      expect((await openRequest(belfry)).id).toBe(first.id)
    })

    await test.step('ntfy allows only while no login in config.json can read the alert topic', async () => {
      const reader = { id: 'reader', kind: 'ntfy', server: guarded.url, topic: 'x', token: phoneToken, enabled: false }
      await belfry.api('alerts.saveChannel', { values: reader })
      expect((await noticeOn(guarded, 'a login in config.json can read')).actions?.[0]?.label).toBe('Reject')
      await belfry.api('alerts.removeChannel', { id: 'reader' })
      const offered = await allowable()
      await guarded.cli(['access', 'belfry', 'alerts', 'read-write'])
      await pressNtfy(offered, 'Allow')
      await expect.poll(async () => (await noticeOn(guarded, firstCommand)).actions?.[0]?.label).toBe('Reject')
      expect((await openRequest(belfry)).id).toBe(first.id)
    })

    await test.step('after a restart the old buttons do nothing, and new ones work', async () => {
      const before = await cardOn(telegram, firstCommand)
      await server.stop('SIGKILL')
      await guarded.cli(['access', 'belfry', 'alerts', 'write-only'])
      await belfry.serve()
      expect(await telegram.press(before.id, valueOf(before, 'Allow'))).toContain('out of date')
      const renewed = await allowable()
      await pressNtfy(renewed, 'Allow')
      expect(await endingOf(belfry, first)).toMatchObject({ outcome: 'allowed', via: 'channel:guarded' })
      expect(await noticeOn(open, 'Allowed from the channel “guarded”')).not.toHaveProperty('actions')
      await expect
        .poll(() => feishu.messages()[0])
        .toMatchObject({ text: expect.stringContaining('Allowed from'), buttons: [] })
      await pressNtfy(renewed, 'Allow')
      await noticeOn(guarded, 'nothing was done. Allowed from')
      expect(await feishu.press(onFeishu.id, valueOf(onFeishu, 'Allow'))).toContain('nothing was done. Allowed from')
    })

    await test.step('the next is rejected on the open server, and a question is answered in words', async () => {
      const second = await openRequest(belfry)
      await pressNtfy(await noticeOn(open, `│ touch ${outside('second')}`), 'Reject')
      expect(await endingOf(belfry, second)).toMatchObject({ outcome: 'rejected', via: 'channel:open' })
      feishu.write('ttyUSB7', { replyTo: (await cardOn(feishu, '│ Which port?')).id })
      await session.turnEnd()
      expect(web.model.toolResults().at(-1)).toContain('ttyUSB7')
      expect(['first', 'second'].map((name) => existsSync(outside(name)))).toEqual([true, false])
    })

    await test.step('from /status, a follow-up starts a new turn, and the agent and a device are stopped', async () => {
      await expect.poll(async () => (await belfry.status()).sessions[0]?.status).toBe('idle')
      telegram.write('/status')
      const status = await waitFor('the status', () => telegram.messages().find(({ text }) => text.includes(': idle')))
      telegram.write('Now flash the board', { replyTo: status.id })
      await expect.poll(() => JSON.stringify(web.model.steps().at(-1))).toContain('Now flash the board')
      await expect.poll(async () => (await belfry.status()).sessions[0]?.status).toBe('running')
      feishu.write('/status')
      const card = await cardOn(feishu, ': running')
      await feishu.press(card.id, valueOf(card, 'Stop agent'))
      expect(await session.turnEnd()).toMatchObject({ kind: 'aborted' })
      const latest = () => telegram.messages().find(({ id }) => id === status.id)!
      await waitFor('the follow-up’s confirmation', () =>
        telegram.messages().some(({ text }) => text.includes('Sent.')),
      )
      expect(await telegram.press(status.id, valueOf(latest(), 'Stop arm'))).toMatch(/arm.* stopped|Stopped.*arm/)
      expect(arm.requests.filter(({ url }) => url === '/stop')).toHaveLength(1)
      expect(await belfry.api('app.errors')).toMatchObject({ app: 0 })
    })
  },
)
