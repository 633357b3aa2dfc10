import type { SessionView } from '#shared/api/activity'
import type { Language } from '#shared/messages/define'
import { summaryMessages } from '#shared/messages/summary'
import type { OwnProgram } from '../checks/workspaces/own-programs'
import { canWrite, thoseWritingHome } from '#shared/node/exposure'

const MAX_NAMED_CHECKS = 10

/** The ways in which a live session could use Belfry to get out of its sandbox. */
export function cautionsAbout(sessions: SessionView[], home: string, programs: OwnProgram[], language: Language) {
  const t = summaryMessages[language]
  const live = sessions.filter(({ status }) => status !== 'ended' && status !== 'lost')
  const folders = new Set(thoseWritingHome(live, home).map(({ cwd }) => cwd))
  const byCheck = new Map<string, string>()
  for (const { id, path } of programs) {
    const writer = byCheck.has(id) ? undefined : live.find((session) => canWrite(session, path))
    if (writer) byCheck.set(id, t.exposedProgram(writer.cwd, path, id))
    if (byCheck.size === MAX_NAMED_CHECKS) break
  }
  return [...[...folders].map(t.exposedHome), ...byCheck.values()]
}
