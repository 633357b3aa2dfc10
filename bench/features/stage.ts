import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { createBelfry } from '../../e2e/support/belfry'
import { launchBrowser, openDashboard } from '../../e2e/support/browser'
import { createDsh } from '../../e2e/support/dsh'
import type { Step, ToolCall } from '../../e2e/support/model'
import { startRobot } from '../../e2e/support/robot'
import type { Scratch } from '../../e2e/support/scratch'
import { waitFor } from '../../e2e/support/wait'
import { createRepository } from '../support/repository'
import { summarize } from '../support/stats'
import { createInputs, listOf } from './inputs'
import { fillNight } from './night'
import { MANY, median, timed, timeToOpen } from './timing'

/** The emptiest thing that each interface does. */
export const BASELINES = {
  plugin: 'a step that calls no real tool',
  'command line': 'belfry --version',
  API: 'the list of connections',
  dashboard: 'opening a session that does not exist',
}

export type Row = [what: string, through: keyof typeof BASELINES, ms: number]
export type Stage = Awaited<ReturnType<typeof setStage>>

/** `belfry serve` after a night's work, with a robot, a browser, and agents in a real DSH. All is `times` the usual size. */
export async function setStage(scratch: Scratch, times: number, seed: number) {
  const inputs = createInputs(seed + times)
  const [belfry, robot] = [createBelfry(scratch), await startRobot(scratch)]
  const [devices, rules] = [2 * times, 8 * times]
  const feedforward = [
    ...listOf(devices, (n) => robot.interlock({ id: `arm-${n}`, pattern: undefined, programs: [`armctl${n}`] })),
    ...listOf(rules, (n) => ({
      id: `rule-${n}`,
      action: 'deny',
      ...(n % 2 ? { programs: [`forbidden${n}`] } : { pattern: `wipe${n} .*--(force|all)\\b` }),
    })),
  ]
  mkdirSync(belfry.home, { recursive: true })
  fillNight(join(belfry.home, 'history.db'), 10 * times, seed)
  await belfry.writeConfig({ plugin: { feedforward } })
  await belfry.writeChecks([robot.check({ intervalSeconds: 5 })])
  await createRepository(scratch, scratch.workspace, 200 * times)
  await belfry.serve()
  const [web, page] = await Promise.all([
    createDsh(scratch).then((dsh) => dsh.web()),
    launchBrowser(scratch).then((browser) => openDashboard(scratch, browser, belfry)),
  ])
  await waitFor('the plugin', async () => (await belfry.api('agents.connections')).length > 0)

  const agents = []
  for (let number = 0; number < 2 * times; number++) {
    const [session, lane] = [await web.createSession(), `agent${number}`]
    const todos = listOf(5, (index) => ({ content: inputs.words(40), status: index ? 'pending' : 'in_progress' }))
    web.model.add([{ tool: 'todo_write', args: { todos } }, { text: inputs.words(400) }], lane)
    await session.prompt(`@lane:${lane}`)
    agents.push({ ...session, add: (steps: Step[]) => web.model.add(steps, lane) })
  }
  const [agent] = agents as [(typeof agents)[number]]

  async function cli(...args: string[]) {
    const { code, stdout, stderr } = await belfry.cli(args)
    // `status` exits with 1 when anything needs the person.
    if (code !== 0 && !(args[0] === 'status' && code === 1))
      throw new Error(`belfry ${args[0]} ended with ${code}: ${stdout}${stderr}`)
    return stdout
  }

  return {
    scratch,
    times,
    inputs,
    belfry,
    robot,
    page,
    model: web.model,
    agents,
    agent,
    devices,
    chars: 150 * times,
    /** A command that the last of the rules refuses. */
    forbidden: `forbidden${rules - 1}`,
    cli,
    timeCli: (...args: string[]) => median(() => timed(() => cli(...args))),
    timeApi: (method: string, params?: object) => median(() => timed(() => belfry.api(method, params)), MANY),
    /** From one request of the model to the next, where each is answered with such a call. */
    async timeStep(call: (step: number) => ToolCall): Promise<number> {
      const asked: number[] = []
      const note = () => void asked.push(performance.now())
      agent.add([...listOf(MANY, (step) => [note, call(step)]).flat(), note, { text: 'Done.' }])
      await agent.prompt()
      return summarize(asked.slice(1).map((at, step) => at - asked[step]!)).p50
    },
  }
}

export const baselinesOf = async ({ timeStep, timeCli, timeApi, page }: Stage) => ({
  plugin: await timeStep((step) => ({ tool: `nothing${step}` })),
  'command line': await timeCli('--version'),
  API: await timeApi('agents.connections'),
  dashboard: await timeToOpen(
    page,
    'page=sessions&session=none',
    `$('main .empty') && $('h1').textContent !== 'Alerts'`,
  ),
})
