import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cliPath } from '../../scripts/support/paths'
import { valueOf } from '../../src-main/channels/two-way/testing/phone'
import { startTelegram } from '../../src-main/channels/two-way/testing/telegram'
import { escalated } from '../requests/support'
import { createDsh } from '../support/dsh'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { waitFor } from '../support/wait'
import { allowFromPopup } from './from-tray'
import { callOn, computerIn, openRequestOn, startFarOverSsh } from './rig'

test(
  'an agent on another computer is seen and answered from this one, through a cut, a freeze and restarts',
  { tag: '@linux' },
  async ({ belfry: near, scratch, httpServer, desktop, launchApp }) => {
    const [far, oneWay, robot, phone] = await Promise.all([
      startFarOverSsh(scratch),
      httpServer(),
      httpServer(),
      startTelegram(),
    ])
    scratch.defer(phone.close)
    const arm = { id: 'arm', programs: ['armctl'], unless: ['robot'], stop: { kind: 'http', url: `${robot.url}/stop` } }
    await far.belfry.writeChecks([{ id: 'robot', kind: 'http', url: robot.url, intervalSeconds: 1 }])
    await far.belfry.writeConfig({
      channels: [{ id: 'ntfy', kind: 'ntfy', server: oneWay.url, topic: 'alerts' }],
      plugin: { feedforward: [arm] },
    })
    await near.writeConfig({ computers: [far.row], channels: [{ id: 'tg', ...phone.channel }] })
    const dsh = await createDsh(far.scratch)
    const [first, second] = [join(far.scratch.dir, 'first'), join(far.scratch.dir, 'second')]
    const [web] = await Promise.all([
      dsh.web([
        bash(`'${process.execPath}' '${cliPath}' relay </dev/null; echo "exit $?"`),
        escalated(`touch ${first}`),
        escalated(`touch ${second}`),
      ]),
      far.belfry.serve().then(() => near.serve()),
    ])
    await computerIn(near, 'connected')
    await waitFor('the phone', phone.isHeard)
    const session = await web.createSession()
    await session.send()
    const request = await openRequestOn(near)
    const status = () => near.api('app.status', {}, 'link')
    const card = (text: string) =>
      waitFor('a message', () => phone.messages().find((one) => one.text.includes(text) && one.buttons.length > 0))

    await test.step('the sandboxed agent there gets nothing from belfry relay', () => {
      expect(web.model.toolResults()[0]).toMatch(/"why":"noRight"[^]*exit 1/)
    })

    await test.step('the request is here, with its computer, and the link token cannot act there', async () => {
      // A request overtakes its session's events.
      await expect.poll(async () => (await status()).sessions).toMatchObject([{ status: 'waiting' }])
      expect(await near.status()).toMatchObject({
        overall: 'waiting',
        headline: expect.stringMatching(/^\[build\] /),
        requests: [
          { id: request.id, computer: 'build', text: `touch ${first}`, options: ['allow', 'reject'], link: null },
        ],
        sessions: [{ id: session.id, computer: 'build', status: 'waiting' }],
        checks: [{ computer: null }, { id: 'robot', computer: 'build', state: 'ok' }],
      })
      const allow = { id: request.id, answer: { kind: 'allow' } }
      await expect(callOn(near, 'build', 'requests.answer', allow, 'link')).rejects.toThrow('403')
      await expect(callOn(near, 'build', 'app.signInUrl')).rejects.toThrow('only on that computer itself')
      expect((await callOn(near, 'build', 'app.info')).home).toBe(far.belfry.home)
    })

    await test.step('it reaches the phone once, with buttons, and a press allows it', async () => {
      const message = await card(`touch ${first}`)
      expect(message.text).toContain('Computer: build')
      expect(await phone.press(message.id, valueOf(message, 'Allow'))).toMatch(/^Allowed/)
      await waitFor('the command', () => existsSync(first))
      await card(`touch ${second}`)
      expect(oneWay.requests).toEqual([])
    })

    const { id } = await openRequestOn(near)
    await test.step('a cut link makes every row unknown, and nothing can be answered', async () => {
      far.network.stopListening()
      far.network.reset()
      await computerIn(near, 'lost')
      expect(await status()).toMatchObject({
        healthy: false,
        overall: 'unknown',
        requests: [{ id, lost: true, options: [] }],
        sessions: [{ status: 'unknown' }],
        checks: [{ computer: null }, { id: 'robot', state: 'unknown' }],
        devices: [{ id: 'arm', state: 'unknown' }],
      })
      const [allowed, halted] = await Promise.all([near.cli(['allow']), near.cli(['halt'])])
      expect(allowed).toMatchObject({ code: 1, stderr: expect.stringContaining('build is not connected') })
      expect(halted).toMatchObject({ code: 1, stdout: expect.stringContaining('build is not connected') })
      expect(await near.api('app.night')).toContainEqual(
        expect.objectContaining({ level: 'fault', cause: expect.stringContaining('Contact with build is lost') }),
      )
      await far.network.listenAgain()
      await computerIn(near, 'connected')
    })

    await test.step('each side restarts, and the request is back with no second message', async () => {
      const sent = phone.messages().length
      await far.belfry.restart('SIGKILL')
      await near.writeConfig({
        computers: [{ ...far.row, alertAfterSeconds: 0 }],
        channels: [{ id: 'tg', ...phone.channel }],
      })
      await near.restart()
      await expect.poll(async () => (await status()).requests).toMatchObject([{ id, options: ['allow', 'reject'] }])
      expect(
        phone
          .messages()
          .slice(sent)
          .filter(({ text }) => text.includes('touch')),
      ).toEqual([])
    })

    await test.step('a frozen link is lost too, and its loss and its end are each told once', async () => {
      await expect.poll(async () => (await near.api('alerts.open')).length).toBe(0)
      const sent = phone.messages().length
      const titles = () =>
        phone
          .messages()
          .slice(sent)
          .map(({ text }) => text.split('\n')[0])
      far.network.freeze()
      const unconfirmed = callOn(near, 'build', 'requests.answer', { id, answer: { kind: 'allow' } }).catch(String)
      expect((await status()).computers).toMatchObject([{ state: 'connected' }])
      far.network.thaw()
      expect(await unconfirmed).toContain('may or may not')
      await expect
        .poll(titles)
        .toEqual([expect.stringMatching(/Contact with build is lost/), expect.stringMatching(/Resolved/)])
      await computerIn(near, 'connected')
      expect(existsSync(second)).toBe(false)
    })

    await test.step('the terminal acts on its rows', async () => {
      const said = async (...words: string[]) => {
        const { code, stdout, stderr } = await near.cli(words)
        expect(code, stderr).toBe(0)
        return stdout
      }
      const [shown, halted, told, acknowledged] = await Promise.all([
        said('status'),
        said('halt', 'arm'),
        said('tell', '@build', 'Be brief'),
        said('ack'),
      ])
      expect(shown).toContain(`belfry allow ${id}@build`)
      expect(halted).toMatch(/^\[build\] arm/)
      expect(robot.requests.map(({ url }) => url)).toContain('/stop')
      expect([told, acknowledged]).toEqual([expect.stringMatching(/\w/), expect.stringContaining('1')])
      expect(await said('allow', `${id}@build`)).toMatch(/^Allowed/)
      await session.turnEnd()
      expect(existsSync(second)).toBe(true)
      expect(JSON.stringify(web.model.steps())).toContain('Be brief')

      const questions = [{ id: 'arm', question: 'Which arm?' }]
      web.model.add([{ tool: 'ask_user_question', args: { questions } }, escalated('true'), bash('sleep 100')])
      await session.send()
      await said('answer', `${(await openRequestOn(near)).id}@build`, '左')
      await said('reject', `${(await openRequestOn(near)).id}@build`)
      const agentThere = async () => (await far.belfry.api('app.status')).sessions[0]
      await expect.poll(agentThere).toMatchObject({ inFlight: [{ tool: 'bash' }], status: 'running' })
      await expect.poll(() => web.model.toolResults().slice(-2).join()).toMatch(/左.*user rejected/)
      for (const [verb, state] of Object.entries({ pause: 'pausing', resume: 'running', stop: 'idle' })) {
        await said(verb, '@build')
        await expect.poll(agentThere).toMatchObject({ status: state })
      }
    })

    for (const side of [near, far.belfry])
      expect(await side.api('app.errors'), readFileSync(join(side.home, 'belfry.log'), 'utf8')).toMatchObject({
        app: 0,
      })

    await test.step('in the tray app, a click in the popup allows the next request', async () => {
      await Promise.all([near.cli(['quit']), web.stop()])
      await near.writeConfig({ computers: [far.row] })
      const clicked = join(far.scratch.dir, 'clicked')
      const [app, next] = await Promise.all([launchApp(), dsh.web([escalated(`touch ${clicked}`)])])
      await computerIn(near, 'connected')
      await allowFromPopup(app, desktop, async () => (await next.createSession()).send())
      await waitFor('the command', () => existsSync(clicked))
    })
  },
)
