import * as z from 'zod/mini'
import { flag } from '#shared/config/fields'
import { messageOf } from '#shared/errors'
import { contextMessages } from '#shared/messages/context-model'
import type { Language } from '#shared/messages/define'
import { atMost } from '../contain'
import { readComputer } from '../context/computer'
import type { Sessions } from '../context/sessions'
import { listOf } from '../context/wording'
import type { HostTool } from '../host'
import type { Link } from '../services'
import { named, quoted } from '../quote'
import { reportTool } from './report-tool'

/** The checks are what was asked for, so a slow repository does not hold them up for long. */
const PROBE_WAIT_MS = 1000
const MAX_IDS_LISTED = 50

export function statusCheckTool(sessions: Sessions, link: Link, language: Language): HostTool {
  const t = contextMessages[language]

  function assertKnown(folder: string, id: string) {
    const ids = link.readings(folder).map((reading) => reading.id)
    if (!ids.includes(id)) throw new Error(t.unknownCheck(named(id), listOf(t, ids, MAX_IDS_LISTED, named)))
  }

  /** Gives the reason if the app did not run them. */
  const run = (folder: string, id: string | undefined, signal: AbortSignal) =>
    link.runChecks(folder, id, signal).then(() => undefined, messageOf)

  return reportTool(sessions, language, {
    name: 'status_check',
    description: t.statusCheck.description,
    properties: {
      id: { type: 'string', description: t.statusCheck.id },
      refresh: { type: 'boolean', description: t.statusCheck.refresh },
    },
    schema: z.lazy(() =>
      z.strictObject({
        id: z.optional(z.string().check(z.trim(), z.minLength(1), z.maxLength(200))),
        refresh: flag(true),
      }),
    ),
    flags: ['healthy'],
    async report({ id, refresh }, session, signal) {
      const { folder, probe, briefing } = session
      await link.settled()
      const isOpen = () => link.state === 'open'
      if (id !== undefined && isOpen()) assertKnown(folder, id)
      const [failure] = await Promise.all([
        refresh && isOpen() ? run(folder, id, signal) : undefined,
        atMost(PROBE_WAIT_MS, 'the probe', probe.read('folder')),
      ])
      signal.throwIfAborted()
      const computer = failure !== undefined || !isOpen() ? await readComputer(true) : undefined
      const situation = sessions.situationOf(session, computer)
      const notes = failure !== undefined && isOpen() ? [t.notRefreshed(quoted(failure))] : []
      const newest = situation.checks.readings.reduce((time, reading) => Math.max(time, reading.observedAt ?? 0), 0)
      return { ...briefing.checksReport(situation, id, notes), observedAt: newest || situation.wording.now }
    },
  })
}
