import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { computerIn, createFar } from '../../e2e/computers/rig'
import { listOf } from './inputs'
import { fillNight } from './night'
import type { Row, Stage } from './stage'
import { timeToOpen, until } from './timing'

const [CHECKS, SESSIONS] = [10, 5]

/** Each is a real `belfry serve` with checks and a night's sessions, behind `belfry relay`. */
export async function computerRows({ scratch, times, inputs, belfry, page, timeCli, timeApi }: Stage): Promise<Row[]> {
  async function start(number: number) {
    const far = await createFar(scratch, `pc${number}`)
    await far.belfry.writeChecks(listOf(CHECKS, (n) => ({ id: `far-${n}`, kind: 'file', path: far.scratch.home })))
    fillNight(join(far.belfry.home, 'history.db'), SESSIONS, 1 + inputs.below(1e6))
    await far.belfry.serve()
    return far.row
  }
  const computers = await Promise.all(listOf(times, start))
  const config = JSON.parse(await readFile(join(belfry.home, 'config.json'), 'utf8'))
  await belfry.writeConfig({ ...config, computers })
  for (const { id } of computers) await computerIn(belfry, 'connected', id)
  await until('their checks', async () => {
    const checks: { id: string; state: string }[] = await belfry.api('checks.list', { all: true })
    return checks.filter(({ id, state }) => id.startsWith('far-') && state === 'ok').length === times * CHECKS
  })
  return [
    ['Computers: status of all', 'command line', await timeCli('status')],
    ['Computers: status of all', 'API', await timeApi('app.status')],
    ['Computers: the report of one', 'API', await timeApi('report.get?computer=pc0')],
    ['Computers: checks of all', 'dashboard', await timeToOpen(page, 'page=checks', `$('.check-summary')`)],
  ]
}
