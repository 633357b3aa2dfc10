import { startRobot, startWebhook } from '../alerts/rig'
import type { Belfry } from '../support/belfry'
import { startHttpServer } from '../support/http'
import type { Handler } from '../support/http'
import type { Scratch } from '../support/scratch'

/** The robot and the two channels that the fixture's files name through the environment. */
export async function startSurroundings(scratch: Scratch) {
  const serve = (handler?: Handler) => startHttpServer(scratch, handler)
  const [robot, hook, slack] = await Promise.all([startRobot(serve), startWebhook(serve), serve(() => 'ok')])
  Object.assign(scratch.env, { ROBOT_URL: robot.url, HOOK_URL: hook.channel.url, SLACK_URL: `${slack.url}/chat` })
  return { robot, hook, slack }
}

/** What the API says of the past, up to `to`. */
export async function readPast(belfry: Belfry, to: number) {
  const items = async (method: string, params = {}) => (await belfry.api(method, params)).items
  const range = { spanMs: 3_600_000, to }
  const {
    today: _byTimeZone,
    perHour: _byTheClock,
    budgets: _fromSettings,
    ...totals
  } = await belfry.api('activity.totals')
  const { outcomes, tools, errorCodes, blockCodes, latency } = await belfry.api('activity.board', { range })
  return {
    totals,
    board: { outcomes, tools, errorCodes, blockCodes, latency },
    sessions: await items('history.sessions'),
    calls: await items('history.calls'),
    moments: await items('history.moments', { types: ['rule-hit', 'agent-error', 'turn-end', 'session-lost'] }),
    cost: (await belfry.api('history.cost')).sessions,
    checkResults: JSON.parse((await belfry.api('history.exportChecks', { format: 'json', range })).text),
    alerts: (await items('history.alerts')).map(
      ({ id, kind, severity, raisedAt, resolvedAt, acknowledgedAt, snoozedUntil, session, checks }: any) => {
        return { id, kind, severity, raisedAt, resolvedAt, acknowledgedAt, snoozedUntil, session, checks }
      },
    ),
  }
}
