import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import { summarize } from '../support/stats'

const SAMPLES = 5
/** For what is cheap to repeat. */
export const MANY = 15
const PATIENCE_MS = 20_000

/** `sample` gives its own time, so that what it prepares is not counted. The first run does not count. */
export async function median(sample: (run: number) => Promise<number>, runs = SAMPLES): Promise<number> {
  const samples: number[] = []
  for (let run = 0; run <= runs; run++) samples.push(await sample(run))
  return summarize(samples.slice(1)).p50
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now()
  await work()
  return performance.now() - startedAt
}

/** Looks more often than the rig's `waitFor`, whose pause would be most of a figure. */
export async function until<T>(what: string, read: () => T | undefined | false | Promise<T | undefined | false>) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(2)) {
    const value = await read()
    if (value) return value
  }
  throw new Error(`Waited too long for ${what}`)
}

/** In the page: from the statement `act` to the end of the first frame in which the expression `isShown` holds. */
export const timeInPage = (page: Page, act: string, isShown: string): Promise<number> =>
  page.evaluate(`new Promise((resolve, reject) => {
    const $ = (selector) => document.querySelector(selector)
    const $$ = (selector) => [...document.querySelectorAll(selector)]
    const startedAt = performance.now()
    ${act}
    const look = () => {
      if (${isShown}) setTimeout(() => resolve(performance.now() - startedAt))
      else if (performance.now() > startedAt + ${PATIENCE_MS}) reject(new Error(${JSON.stringify(`Never shown: ${isShown}`)}))
      else requestAnimationFrame(look)
    }
    requestAnimationFrame(look)
  })`)

export const goTo = (page: Page, address: string, isShown: string): Promise<number> =>
  timeInPage(page, `location.hash = ${JSON.stringify(address)}`, isShown)

/** Each time from another page, so that none of its answers is kept. */
export const timeToOpen = (page: Page, address: string, isShown: string): Promise<number> =>
  median(async () => {
    await goTo(page, 'page=alerts', `$('h1')?.textContent === 'Alerts'`)
    return goTo(page, address, isShown)
  })
