import type { HostAgent } from '../host'
import type { PluginServices } from '../services'
import { createBriefing } from './briefing'
import type { Briefing, Situation } from './briefing'
import { computerLine } from './computer'
import type { ComputerReadings } from './computer'
import { interlockFact } from './interlock-facts'
import type { FolderProbe, Probes } from './probe'
import { wordingOf } from './wording'

export interface Session {
  folder: string
  probe: FolderProbe
  briefing: Briefing
  /** The tools that it has called. */
  used: Set<string>
  /** Until its next step, after a wait for checks. */
  hasJustWaited?: boolean
}

/** Each session's probe and briefing, from its first step until it ends. */
export function createSessions({ settings, link, observer }: PluginServices, probes: Probes, now: () => number) {
  const live = new Map<string, Session>()

  function end(id: string) {
    live.get(id)?.probe.release()
    live.delete(id)
  }

  return {
    live: live as ReadonlyMap<string, Session>,
    end,
    /** A session that has moved to another folder starts afresh. */
    of(agent: HostAgent): Session {
      const { id } = agent.session
      const folder = observer.cwdOf(agent)
      const known = live.get(id)
      if (known?.folder === folder) return known
      end(id)
      const briefing = createBriefing(observer.isSubagent(agent))
      const session = { folder, probe: probes.acquire(folder), briefing, used: new Set<string>() }
      live.set(id, session)
      return session
    },
    situationOf({ folder, probe }: Session, computer?: ComputerReadings): Situation {
      const wording = wordingOf(settings.current, now())
      return {
        wording,
        environment: probe.environment(),
        checks: { app: link.state, readings: link.readings(folder), problems: link.checkProblems(folder) },
        interlocks: interlockFact(settings.current),
        reminderMs: settings.current.reminderMinutes * 60_000,
        computer: computer && computerLine(wording, computer),
      }
    },
  }
}

export type Sessions = ReturnType<typeof createSessions>
