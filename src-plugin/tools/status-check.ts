import * as z from 'zod/mini'
import { flag } from '#shared/config/fields'
import { messageOf } from '#shared/errors'
import { contextMessages } from '#shared/messages/context-model'
import type { Language } from '#shared/messages/define'
import { interlockMessages } from '#shared/messages/interlock-model'
import { MINUTE } from '#shared/time'
import { atMost } from '../contain'
import { readComputer } from '../context/computer'
import { someNames } from '../context/interlock-facts'
import type { Session, Sessions } from '../context/sessions'
import { listOf, spanOf } from '../context/wording'
import { lastRefusalOf } from '../control/rules/refusals'
import { sentences } from '../control/wording'
import type { HostCall, HostTool } from '../host'
import { named, quoted } from '../quote'
import type { PluginServices } from '../services'
import { agentOf } from './arguments'
import { waitForChecks } from './check-wait'
import type { WaitResult } from './check-wait'
import { reportTool } from './report-tool'

/** The checks are what was asked for, so a slow repository does not hold them up for long. */
const PROBE_WAIT_MS = 1000
const MAX_IDS_LISTED = 50
const MAX_WAIT_MINUTES = 720
/** DSH ends a code-mode program after ten. */
const MAX_WAIT_MINUTES_IN_CODE = 9

interface Arguments {
  id?: string
  refresh: boolean
  waitMinutes?: number
}

/** What comes before the readings. `failure` is why the app did not run the checks. */
interface Preamble {
  lead?: string
  failure?: string
  isReady?: boolean
  awaited?: string[]
}

function describeWait({ ending, checks, waitedMs }: WaitResult, language: Language): string {
  const t = interlockMessages[language].wait
  if (ending === 'gone' && checks.length === 0) return t.nothing
  const names = someNames(checks, language) || t.everyCheck
  return t[ending === 'cancelled' ? 'timedOut' : ending](names, spanOf(waitedMs))
}

export function statusCheckTool(sessions: Sessions, services: PluginServices, language: Language): HostTool {
  const { link, observer } = services
  const t = contextMessages[language]
  const isOpen = () => link.state === 'open'

  function assertKnown(folder: string, id: string) {
    const ids = link.readings(folder).map((reading) => reading.id)
    if (!ids.includes(id)) throw new Error(t.unknownCheck(named(id), listOf(t, ids, MAX_IDS_LISTED, named)))
  }

  async function run({ id, refresh }: Arguments, { folder, probe }: Session, { signal }: HostCall): Promise<Preamble> {
    const [failure] = await Promise.all([
      refresh && isOpen() ? link.runChecks(folder, id, signal).then(() => undefined, messageOf) : undefined,
      atMost(PROBE_WAIT_MS, 'the probe', probe.read('folder')),
    ])
    return { failure }
  }

  async function wait(
    { id, refresh, waitMinutes = 0 }: Arguments,
    session: Session,
    call: HostCall,
  ): Promise<Preamble> {
    const agent = agentOf(call, language)
    const limit = call.parent === undefined ? MAX_WAIT_MINUTES : MAX_WAIT_MINUTES_IN_CODE
    // After a refusal, a check that has nothing to do with it must not keep the agent waiting.
    const ids = id === undefined ? lastRefusalOf(observer.steering.rootOf(agent))?.needs : [id]
    const forMs = Math.min(waitMinutes, limit) * MINUTE
    const result = await waitForChecks(services, call, { agent, folder: session.folder, ids, forMs, refresh })
    session.hasJustWaited = true
    const wasCut = result.ending === 'timedOut' && waitMinutes > limit
    const lead = sentences(
      describeWait(result, language),
      ...result.owed.map(observer.drives.news.describe),
      wasCut && interlockMessages[language].wait.limit(limit),
    )
    return { lead, isReady: result.ending === 'ok', awaited: result.checks }
  }

  return reportTool(sessions, language, {
    name: 'status_check',
    description: t.statusCheck,
    properties: { id: { type: 'string' }, refresh: { type: 'boolean' }, waitMinutes: { type: 'number' } },
    schema: z.lazy(() =>
      z.strictObject({
        id: z.optional(z.string().check(z.trim(), z.minLength(1), z.maxLength(200))),
        refresh: flag(true),
        waitMinutes: z.optional(z.number().check(z.gte(0))),
      }),
    ),
    flags: ['healthy'],
    async report(args, session, call) {
      const { id } = args
      await link.settled()
      if (id !== undefined && isOpen()) assertKnown(session.folder, id)
      const { lead, failure, awaited, isReady = true } = await (args.waitMinutes ? wait : run)(args, session, call)
      call.signal.throwIfAborted()
      const computer = failure !== undefined || !isOpen() ? await readComputer(true) : undefined
      const situation = sessions.situationOf(session, computer)
      const notes = failure !== undefined && isOpen() ? [t.notRefreshed(quoted(failure))] : []
      const newest = situation.checks.readings.reduce((time, reading) => Math.max(time, reading.observedAt ?? 0), 0)
      const report = session.briefing.checksReport(situation, id, lead ? [lead] : notes, awaited)
      const healthy = report.healthy && isReady && notes.length === 0
      return { ...report, healthy, observedAt: newest || situation.wording.now }
    },
  })
}
