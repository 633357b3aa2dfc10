import { parseArgs } from 'node:util'
import { replayBaseline } from './night/baseline'
import { judge, replayBelfry } from './night/replay'
import { nightOf } from './night/scenario'
import type { Night } from './night/scenario'
import { formatTable, printResults } from './support/table'

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, nights: { type: 'string', default: '10' } },
})
const [firstSeed, count] = [Number(values.seed), Number(values.nights)]
if (!Number.isInteger(firstSeed) || !Number.isInteger(count) || count < 1) {
  throw new Error('Usage: npm run bench -- night [--seed N] [--nights N]')
}

const BASELINE = 'By host, with Alertmanager’s timings'
const MEASURES = ['messages', 'reminders', 'missed', 'late'] as const

const KINDS = { 'a host flaps for an hour': false, 'a host flaps all night': true }

function measure(nights: Night[], replay: typeof replayBelfry) {
  const verdicts = nights.map((night) => {
    const heard = replay(night)
    return { ...heard, ...judge(night, heard) }
  })
  const total = (name: (typeof MEASURES)[number]) => verdicts.reduce((sum, verdict) => sum + verdict[name], 0)
  return { total, failedSeeds: verdicts.flatMap(({ missed, late }, index) => (missed + late ? firstSeed + index : [])) }
}

for (const [kind, flapsAllNight] of Object.entries(KINDS)) {
  const nights = Array.from({ length: count }, (_, index) => nightOf(firstSeed + index, flapsAllNight))
  const [belfry, baseline] = [measure(nights, replayBelfry), measure(nights, replayBaseline)]
  console.log(`\nWhat reaches a phone in a night when ${kind}, over ${count} from seed ${firstSeed} on\n`)
  const rows = Object.entries({ Belfry: belfry, [BASELINE]: baseline }).map(([name, { total }]) => [
    name,
    ...MEASURES.map((one) => (total(one) / count).toFixed(2)),
  ])
  console.log(
    formatTable(['Policy', 'Messages', 'Of them reminders', 'Failures missed', 'Failures told late'], rows),
    '\n',
  )

  const row = (name: string, one: (typeof MEASURES)[number]) => {
    return { name, value: belfry.total(one), baseline: { name: BASELINE, value: baseline.total(one) } }
  }
  printResults([
    { ...row('Messages, in all', 'messages'), target: { atMost: 0.5, of: 'ratio' } },
    { ...row('Failures missed, in all', 'missed'), target: { atMost: 0 } },
    { ...row('Failures told late, in all', 'late'), target: { atMost: 0 } },
  ])
  if (belfry.failedSeeds.length) console.log(`\nSeeds with a failure missed or late: ${belfry.failedSeeds.join(', ')}`)
}
