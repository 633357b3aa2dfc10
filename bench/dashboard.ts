// npm run bench -- dashboard [live|popup|heap]: the real tray app on a virtual desktop, fed by a real DSH.
import { setTimeout as sleep } from 'node:timers/promises'
import { type Scratch, withScratch } from '../e2e/support/scratch'
import { bash } from '../e2e/support/scripts'
import { startProbedApp } from './support/probed-app'
import { summarize } from './support/stats'
import { printResults, type Result } from './support/table'

const LIVE_CALLS = 100
const POPUP_OPENINGS = 10
const HEAP_ROUNDS = 12
const CALLS_PER_ROUND = 300

const OK_COUNT = `Number(document.querySelector('[data-outcome=ok] b')?.textContent.replaceAll(',', ''))`

/** Resolves, in the page, with the time at which the frame that shows this count has been drawn. */
const whenShown = (count: number) => `new Promise((resolve) => {
  const look = () => (${OK_COUNT} >= ${count} ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look))
  requestAnimationFrame(look)
})`

async function startApp(scratch: Scratch) {
  const { belfry, dsh, probe } = await startProbedApp(scratch)

  /** Opens the Sandbox page, after one call so that it has a board to show. */
  async function openBoard() {
    await dsh.run([bash('true')])
    await belfry.api('app.showWindow', { page: 'sandbox' })
    await probe('evaluate', whenShown(1))
  }
  return { belfry, dsh, probe, openBoard }
}

type App = Awaited<ReturnType<typeof startApp>>

async function live({ belfry, dsh, probe, openBoard }: App): Promise<Result[]> {
  await openBoard()
  await probe(
    'evaluate',
    `window.drawn = []
    new MutationObserver(() => {
      const count = ${OK_COUNT}
      requestAnimationFrame(() => setTimeout(() => drawn.push({ count, at: Date.now() })))
    }).observe(document.querySelector('[data-outcome=ok]'), { subtree: true, characterData: true, childList: true })`,
  )
  // Uneven gaps, so that calls fall on every phase of the throttles on the way.
  await dsh.run(
    Array.from({ length: LIVE_CALLS }, (_, n) => ({ ...bash(`echo ${n}`), delayMs: 50 + ((n * 137) % 400) })),
  )
  await probe('evaluate', whenShown(LIVE_CALLS + 1))
  const drawn = await probe<{ count: number; at: number }[]>('evaluate', 'drawn')
  const { items } = await belfry.api<{ items: { at: number }[] }>('history.calls', { limit: LIVE_CALLS })
  const delays = summarize(items.toReversed().map(({ at }, n) => drawn.find(({ count }) => count >= n + 2)!.at - at))
  return [
    { name: 'Tool result to changed page, p50', unit: 'ms', value: delays.p50 },
    { name: 'Tool result to changed page, p95', unit: 'ms', value: delays.p95, target: { atMost: 150 } },
  ]
}

/** Each opening must show a call that was made while the popup was away. */
async function popup({ dsh, probe }: App): Promise<Result[]> {
  const script = Array.from({ length: 2 * POPUP_OPENINGS }, (_, n) => [bash(`echo ${n}`), { text: 'done' }]).flat()
  const session = await (await dsh.web(script)).createSession()
  let calls = 0
  async function open(afterwards: 'hide' | 'destroy') {
    await session.prompt()
    await sleep(700)
    const ms = await probe('clickTray', whenShown(++calls))
    await sleep(300)
    await probe('window', afterwards)
    return ms
  }
  const cold: number[] = []
  const warm: number[] = []
  for (let round = 0; round < POPUP_OPENINGS; round++) {
    cold.push(await open('hide'))
    warm.push(await open('destroy'))
  }
  return [
    { name: 'Popup, recently used, median', unit: 'ms', value: summarize(warm).p50, target: { atMost: 100 } },
    { name: 'Popup, recently used, slowest', unit: 'ms', value: summarize(warm).max },
    { name: 'Popup, cold, median', unit: 'ms', value: summarize(cold).p50, target: { atMost: 600 } },
    { name: 'Popup, cold, first after launch', unit: 'ms', value: cold[0]!, target: { atMost: 600 } },
  ]
}

/** An hour of one call a second, played as fast as DSH goes. The window is hidden for every third round. */
async function heap({ belfry, dsh, probe, openBoard }: App, scratch: Scratch): Promise<Result[]> {
  await belfry.api('activity.setOptions', { windowSec: 60 })
  await openBoard()
  await probe(
    'evaluate',
    `window.changes = 0; new MutationObserver(() => changes++).observe(document.body, { subtree: true, characterData: true, childList: true, attributes: true })`,
  )
  const file_path = await scratch.write(`${scratch.workspace}/notes.txt`, 'line\n'.repeat(CALLS_PER_ROUND))
  const script = Array.from({ length: CALLS_PER_ROUND }, (_, n) => ({
    tool: 'read',
    args: { file_path, offset: n + 1, limit: 1 },
    delayMs: 20,
  }))
  const heaps: number[] = []
  const changes = { shown: 0, hidden: 0 }
  for (let round = 0; round < HEAP_ROUNDS; round++) {
    const state = round % 3 === 1 ? 'hidden' : 'shown'
    await probe('window', state === 'hidden' ? 'hide' : 'show')
    // Long enough for a chart's last redraw.
    await sleep(2000)
    await probe('evaluate', 'changes = 0')
    await dsh.run(script)
    changes[state] += await probe('evaluate', 'changes')
    heaps.push((await probe('heapBytes')) / 1e6)
    console.log(`Round ${round + 1}, ${state}: heap ${heaps.at(-1)?.toFixed(1)} MB`)
  }
  return [
    {
      name: `Page heap after ${HEAP_ROUNDS * CALLS_PER_ROUND} calls (accelerated)`,
      unit: 'MB',
      value: heaps.at(-1)!,
      baseline: { name: 'halfway', value: heaps[HEAP_ROUNDS / 2 - 1]! },
      target: { atMost: 1.1, of: 'ratio' },
    },
    {
      name: 'Page updates while hidden',
      value: changes.hidden,
      baseline: { name: 'shown', value: changes.shown },
      target: { atMost: 0 },
    },
  ]
}

const results: Result[] = []
for (const [name, measure] of Object.entries({ live, popup, heap })) {
  if (process.argv[2] && process.argv[2] !== name) continue
  await withScratch(async (scratch) => void results.push(...(await measure(await startApp(scratch), scratch))))
}
printResults(results)
