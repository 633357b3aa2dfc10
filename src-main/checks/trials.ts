import type { TrialResult } from '#shared/api/checks'
import type { Language } from '#shared/messages/define'
import { networkMessages } from '#shared/messages/network'
import type { Plan } from './file/plan'
import type { Drivers } from './run/drivers'
import { createRunner } from './run/runner'
import type { Runner } from './run/runner'

/** Runs drafts from the form, one at a time. */
export interface Trials {
  run(plan: Plan, language: Language, signal: AbortSignal): Promise<TrialResult>
  /** False when the last trial did not ask that. */
  accept(token: string): Promise<boolean>
  close(): Promise<void>
}

export function createTrials(drivers: Drivers): Trials {
  /** It stays open while it has a question for the user. */
  let last: { runner: Runner; token?: string } | undefined

  return {
    async run(plan, language, signal) {
      if (!plan.definition) throw new Error(networkMessages[language].cancelled)
      void last?.runner.close()
      const runner = createRunner(plan, plan.definition, drivers)
      const trial: typeof last = (last = { runner })
      signal.addEventListener('abort', () => runner.cancel())
      const result = await runner.run({ language, askedAt: Date.now() })
      trial.token = result?.question?.token
      if (trial.token === undefined) void runner.close()
      if (!result) throw new Error(networkMessages[language].cancelled)
      const { state, durationMs, data, reasons, expectations, question } = result
      return { ok: true, state, durationMs, data, reasons, expectations, question }
    },
    async accept(token) {
      if (last?.token !== token) return false
      await last.runner.accept(token)
      return true
    },
    close: async () => last?.runner.close(),
  }
}
