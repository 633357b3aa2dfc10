// Each feature through each of its interfaces, at the usual size and at ten times it. The inputs are new in every
// run; `features SEED` repeats them.
import { randomInt } from 'node:crypto'
import { withScratch } from '../e2e/support/scratch'
import { computerRows } from './features/computers'
import { haltRows, ruleRows } from './features/guards'
import { progressRows, reportRows } from './features/reading'
import { requestRows, tellRows } from './features/requests'
import { BASELINES, baselinesOf, setStage } from './features/stage'
import type { Row } from './features/stage'
import { formatTable } from './support/table'

const seed = process.argv[2] === undefined ? randomInt(1, 1e6) : Number(process.argv[2])
if (!Number.isInteger(seed) || seed < 1) throw new Error(`The seed must be a whole number above 0: ${process.argv[2]}`)

const measure = (times: number) =>
  withScratch(async (scratch) => {
    const stage = await setStage(scratch, times, seed)
    const rows: Row[] = []
    for (const part of [reportRows, progressRows, ruleRows, haltRows, tellRows]) rows.push(...(await part(stage)))
    // Now that all is warm, and before requests are left open and computers connected.
    const baselines = await baselinesOf(stage)
    for (const part of [requestRows, computerRows]) rows.push(...(await part(stage)))
    return { baselines, rows }
  })

const [usual, tenfold] = [await measure(1), await measure(10)]
const figure = (ms: number) => ms.toFixed(ms < 10 ? 1 : 0)
const ratio = (value: number, to: number) => (value / to).toFixed(1)
const cells = usual.rows.map(([what, through, ms], index) => {
  const [baseline, tenfoldMs] = [usual.baselines[through], tenfold.rows[index]![2]]
  return [what, through, figure(ms), ratio(ms, baseline), figure(tenfoldMs), ratio(tenfoldMs, ms)]
})

console.log(`Medians in ms, with seed ${seed}. The usual size is 2 agents, 5 to-dos, 15 changed files beside 200,
2 requests, 10 rules, 2 devices, texts of 150 characters, a night of 10 sessions and 10 alerts, and 1 other computer.\n`)
console.log(formatTable(['Work', 'Through', 'Usual', '÷ baseline', 'Tenfold', '÷ usual'], cells))
const described = Object.entries(usual.baselines).map(
  ([through, ms]) => `${through}: ${BASELINES[through as keyof typeof BASELINES]}, ${figure(ms)} ms`,
)
console.log(`\nBaselines. ${described.join('. ')}.`)
