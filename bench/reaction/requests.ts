import { setTimeout as sleep } from 'node:timers/promises'
import { escalated, openRequest } from '../../e2e/requests/support'
import { type Phone, startPhones, valueOf } from '../../e2e/support/phones'
import { withScratch } from '../../e2e/support/scratch'
import { waitFor } from '../../e2e/support/wait'
import { checksFor, describeLoad, startAgentsFor } from '../support/load'
import type { Load } from '../support/load'
import { startProbedApp, whenRequestShown } from '../support/probed-app'
import { summarize } from '../support/stats'
import type { Result } from '../support/table'

const SAMPLES = 40

/** Asks for the open request through /status, since alerts are paced. Gives the time at which Allow was pressed. */
async function allowFrom(phone: Phone): Promise<number> {
  const before = phone.messages().length
  const next = (label: RegExp) =>
    waitFor(`a button ${label}`, () =>
      phone
        .messages()
        .slice(before)
        .find(({ buttons }) => label.test(buttons[0]?.label ?? '')),
    )
  phone.write('/status')
  const status = await next(/^Answer/)
  await phone.press(status.id, valueOf(status, /^Answer/))
  await sleep(200)
  const card = await next(/^Allow/)
  const pressedAt = Date.now()
  await phone.press(card.id, valueOf(card, 'Allow'))
  return pressedAt
}

/** Both ends in DSH are the times in its own session log. The answer's clock starts before its HTTP call is made. */
export const measure = (load: Load): Promise<Result[]> =>
  withScratch(async (scratch) => {
    const { belfry, dsh, probe } = await startProbedApp(scratch)
    await belfry.writeChecks(await checksFor(load, scratch))
    await startAgentsFor(load, dsh, belfry)
    const web = await dsh.web()
    const session = await web.createSession()
    await belfry.dashboardToken()
    await probe('clickTray', 'Date.now()')
    const loggedAt = (type: string) => session.events().findLast((event) => event.type === type)!.time

    const [asking, answering]: [number[], number[]] = [[], []]
    for (let sample = 0; sample < SAMPLES; sample++) {
      const command = `echo sample-${sample}-end`
      const shown = probe('evaluate', whenRequestShown(command))
      // Uneven gaps, so that requests fall on every phase of the throttles on the way.
      web.model.add([{ ...escalated(command), delayMs: 50 + ((sample * 137) % 400) }, { text: 'done' }])
      await session.send()
      const shownAt = await shown
      const { id } = await openRequest(belfry)
      await sleep(200)
      const answeredAt = Date.now()
      await belfry.api('requests.answer', { id, answer: { kind: 'allow' } })
      await session.turnEnd()
      asking.push(shownAt - loggedAt('approval/asked'))
      answering.push(loggedAt('approval/decided') - answeredAt)
    }

    const phones = await startPhones(scratch)
    const pressing = { telegram: [] as number[], feishu: [] as number[] }
    for (const name of ['telegram', 'feishu'] as const) {
      await belfry.api('alerts.saveChannel', { values: { id: name, ...phones[name].channel } })
      for (let sample = 0; sample < SAMPLES; sample++) {
        web.model.add([escalated('true'), { text: 'done' }])
        await session.send()
        await openRequest(belfry)
        const pressedAt = await allowFrom(phones[name])
        await session.turnEnd()
        pressing[name].push(loggedAt('approval/decided') - pressedAt)
      }
    }
    const p95 = (what: string, samples: number[], atMost: number): Result => ({
      name: `From ${what}, p95, ${describeLoad(load)}`,
      unit: 'ms',
      value: summarize(samples).p95,
      target: { atMost },
    })
    return [
      p95('the agent’s asking to the request in an open popup', asking, 200),
      p95('an answer reaching Belfry to DSH having it', answering, 50),
      p95('a press on Telegram to DSH having it', pressing.telegram, 50),
      p95('a press on Feishu to DSH having it, with the card read back on loopback', pressing.feishu, 50),
    ]
  })
