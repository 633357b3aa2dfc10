import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { bash } from '../../e2e/support/scripts'
import { listOf } from './inputs'
import type { Row, Stage } from './stage'
import { median, timeToOpen, until } from './timing'

export const reportRows = async ({ timeCli, timeApi, page }: Stage): Promise<Row[]> => [
  ['Report', 'command line', await timeCli('report')],
  ['Report', 'API', await timeApi('report.get')],
  ['Report', 'dashboard', await timeToOpen(page, 'page=report', `$('.report-session')`)],
]

export async function progressRows(stage: Stage): Promise<Row[]> {
  const { scratch, times, inputs, belfry, agent, page, timeCli, timeApi, timeStep } = stage
  const texts = listOf(5 * times, () => inputs.words(60))
  const todosAt = (step: number) => ({
    tool: 'todo_write',
    args: { todos: texts.map((text, n) => ({ content: `${step} ${text}`, status: n ? 'pending' : 'in_progress' })) },
  })
  const todosMs = await timeStep(todosAt)

  const paths = listOf(15 * times, () => join(scratch.workspace, 'new', inputs.path()))
  const session = { session: agent.id }
  const changesMs = await median(async (run) => {
    let endedAt = 0
    function changeFiles() {
      for (const path of paths) {
        mkdirSync(dirname(path), { recursive: true })
        writeFileSync(path, `${inputs.words(60)}\n`.repeat(run + 1))
      }
    }
    agent.add([bash('true'), changeFiles, bash('true'), () => void (endedAt = performance.now()), { text: 'Done.' }])
    await agent.send()
    await until('the last step', () => endedAt > 0)
    await until('the changes', async () => {
      const { changes } = await belfry.api('activity.work', session)
      return changes?.totals.added === paths.length * (run + 1)
    })
    const ms = performance.now() - endedAt
    await agent.turnEnd()
    return ms
  })

  const address = `page=sessions&session=${agent.id}`
  return [
    ['Progress: a step that writes to-dos', 'plugin', todosMs],
    ['Progress: last step to files known', 'plugin', changesMs],
    ['Progress: status', 'command line', await timeCli('status')],
    ['Progress: all sessions', 'API', await timeApi('activity.sessions')],
    ['Progress: to-dos and files of one', 'API', await timeApi('activity.work', session)],
    ['Progress: a session’s page', 'dashboard', await timeToOpen(page, address, `$('.session-files li')`)],
  ]
}
