import { controlModelMessages } from '#shared/messages/control-model'
import type { Language } from '#shared/messages/define'
import { demoMessages } from '#shared/messages/demo'
import { demoProgressMessages } from '#shared/messages/demo-progress'
import type { PluginEvent } from '#shared/wire/events'
import { DAY, HOUR, MINUTE } from '#shared/time'
import { simulateAgent } from './agent'
import type { AgentPlan } from './agent'
import { nightEvents } from './night'
import { lastWords, presentProgress } from './progress'
import type { Story } from './story'

const MODEL = 'deepseek-v4-flash'
const STEP_MS = 4000
const PAST_DAYS = 29

export interface Cast {
  /** Everything up to the start of the demo, oldest first. */
  past: PluginEvent[]
  /** The sessions whose endings the person has read. */
  seen: string[]
  /** What the agent that is still at work does next. */
  live(at: number): PluginEvent[]
}

/** A month of finished sessions, one at work with a finished subagent, one paused by its budget, and two that are about to ask the person. */
export function createCast(story: Story, language: Language): Cast {
  const { titles, unreachable } = demoMessages[language]
  const told = controlModelMessages[language]
  const notice = [
    told.failing(3, 'bash "ssh rover ros2 topic hz /odom"'),
    told.checkFailing('"rover-link"', 12, unreachable),
    told.advice.network,
  ].join(' ')
  const { start, outage } = story
  const [rover, telemetry] = ['/demo/rover', '/demo/telemetry']
  const past: PluginEvent[] = []
  let calls = 0

  function work(plan: Omit<AgentPlan, 'model'>, from: number, to: number) {
    const agent = simulateAgent({ ...plan, model: MODEL }, () => ++calls, notice)
    const usesRover = plan.cwd === rover && !plan.parent
    past.push(...agent.begin(from))
    for (let at = from + STEP_MS; at < to; at += STEP_MS * (0.4 + 1.2 * Math.random())) {
      past.push(...agent.step(Math.round(at), usesRover && story.isRoverDown(at)))
    }
    return agent
  }

  for (let day = PAST_DAYS; day >= 0; day--) {
    const from = start - day * DAY - (3 + (day % 5)) * HOUR
    const to = from + (6 + ((day * 7) % 19)) * MINUTE
    const title = titles.earlier[day % titles.earlier.length] ?? ''
    const finished = work({ session: `earlier-${day}`, title, cwd: day % 5 < 2 ? rover : telemetry }, from, to).finish(
      to,
    )
    past.push(...lastWords(`earlier-${day}`, day, to - 1, ++calls, language), ...finished)
  }

  past.push(...nightEvents(story, work, ++calls, language))

  const tuning = work({ session: 'tuning', title: titles.tuning, cwd: rover }, start - 70 * MINUTE, start)
  const helper = { session: 'encoder-search', title: titles.subagent, cwd: rover, parent: 'tuning' }
  const helped = work(helper, start - 40 * MINUTE, start - 34 * MINUTE).finish(start - 34 * MINUTE)
  // The demo's folder is in the temp folder, which only a read-only session cannot write to.
  const asking = { cwd: telemetry, sandboxMode: 'read-only' } as const
  work({ session: 'release', title: titles.release, ...asking }, start - 25 * MINUTE, start - 2 * MINUTE)
  work({ session: 'retention', title: titles.retention, ...asking }, start - 6 * MINUTE, start - MINUTE)

  const flashing = work(
    { session: 'flashing', title: titles.flashing, cwd: rover },
    start - 50 * MINUTE,
    start - 48 * MINUTE,
  )
  past.push(...flashing.repeat(start - 48 * MINUTE), ...flashing.finish(start - 47 * MINUTE))
  work({ session: 'backfill', title: titles.backfill, cwd: telemetry }, start - 19 * MINUTE, start - 3 * MINUTE)
  const hugeRead = { model: MODEL, input: 12_000_000, cacheRead: 0, cacheWrite: 0, output: 0 }
  past.push({ type: 'usage', at: start - 3 * MINUTE, session: 'backfill', ...hugeRead })

  const recording = { session: 'tuning', call: ++calls, tool: 'bash', summary: 'ros2 bag record /odom /imu' }
  const drive = {
    type: 'rule-hit',
    session: 'tuning',
    tool: 'bash',
    summary: 'ros2 topic pub --once /cmd_vel …',
  } as const
  const push = { at: start - 2 * MINUTE, session: 'release', tool: 'bash', summary: 'git push --force origin release' }
  past.push(
    ...helped,
    ...presentProgress(start, language),
    {
      type: 'call-start',
      at: start - MINUTE,
      ...recording,
      description: demoProgressMessages[language].tuning.recording,
      deadlineMs: DAY,
    },
    { ...drive, at: outage.from + MINUTE, rule: 'rover', effect: 'denied', interlock: 'rover-link' },
    { type: 'rule-hit', ...push, rule: 'irreversible-write', effect: 'asked' },
  )

  const load = (at: number): PluginEvent => {
    const { cpu, memory } = story.computer(at)
    return {
      type: 'process',
      at,
      cpuPercent: cpu.usagePercent / 5,
      rssBytes: memory.usedPercent * 5e6,
      heapBytes: memory.usedPercent * 2e6,
    }
  }
  for (let at = start - 70 * MINUTE; at < start; at += STEP_MS) past.push(load(at))

  const seen = Array.from({ length: PAST_DAYS - 1 }, (_, index) => `earlier-${index + 2}`)
  return { seen, past: past.sort((a, b) => a.at - b.at), live: (at) => [...tuning.step(at), load(at)] }
}
