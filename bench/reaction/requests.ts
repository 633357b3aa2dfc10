import { setTimeout as sleep } from 'node:timers/promises'
import { escalated, openRequest } from '../../e2e/requests/support'
import { withScratch } from '../../e2e/support/scratch'
import { checksFor, describeLoad, startAgentsFor } from '../support/load'
import type { Load } from '../support/load'
import { startProbedApp } from '../support/probed-app'
import { summarize } from '../support/stats'
import type { Result } from '../support/table'

const SAMPLES = 40

/** Resolves, in the page, with the time at which the first frame that has this text in a request has been drawn. */
const whenShown = (text: string) => `new Promise((resolve) => {
  const isShown = () => [...document.querySelectorAll('.request')].some((card) => card.textContent.includes('${text}'))
  const look = () => (isShown() ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look))
  requestAnimationFrame(look)
})`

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
      const shown = probe('evaluate', whenShown(command))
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
    const p95 = (what: string, samples: number[], atMost: number): Result => ({
      name: `From ${what}, p95, ${describeLoad(load)}`,
      unit: 'ms',
      value: summarize(samples).p95,
      target: { atMost },
    })
    return [
      p95('the agent’s asking to the request in an open popup', asking, 200),
      p95('an answer reaching Belfry to DSH having it', answering, 50),
    ]
  })
