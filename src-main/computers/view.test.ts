import { expect, test } from 'vitest'
import { mergeSummaries } from './view'

const summary = (overall, headline) => ({ overall, headline, problems: [], cautions: [] })

test.each([
  [['warning'], 'arm is failing (and 1 more)'],
  [['warning', 'critical'], 'arm is failing (and 1 more) · more on pi1'],
  [['critical', 'critical'], 'arm is failing (and 1 more) · more on 2 other computers'],
])('the headline says where else there is trouble: %j', (states, headline) => {
  const others = states.map((state, n) => ({ computer: `pi${n}`, isConnected: true, summary: summary(state, 'hot') }))
  expect(mergeSummaries(summary('critical', 'arm is failing (and 1 more)'), others, 'en').headline).toBe(headline)
})
