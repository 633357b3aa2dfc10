import * as z from 'zod/mini'
import { flag } from '#shared/config/fields'
import { contextMessages } from '#shared/messages/context-model'
import type { Language } from '#shared/messages/define'
import type { Sessions } from '../context/sessions'
import type { HostTool } from '../host'
import { reportTool } from './report-tool'

export function runtimeEnvTool(sessions: Sessions, language: Language): HostTool {
  return reportTool(sessions, language, {
    name: 'runtime_env',
    description: contextMessages[language].runtimeEnv,
    properties: { refresh: { type: 'boolean' } },
    schema: z.strictObject({ refresh: flag(false) }),
    async report({ refresh }, session) {
      await session.probe.read(refresh ? 'all' : undefined)
      const situation = sessions.situationOf(session)
      const observedAt = situation.environment.head?.at ?? situation.wording.now
      return { ...session.briefing.environmentReport(situation), observedAt }
    },
  })
}
