import type { Dispose } from '#shared/signal'
import { attempt } from '../contain'
import type { Observer } from '../services'

const SECTION_NAME = 'belfry:environment'

/** Puts the fixed rules in each agent's system prompt. A name taken twice at the root would stop DSH from booting. */
export function offerRules(observer: Observer, text: string, order: number): Dispose {
  const sections = new Map<string, Dispose>()
  function withdraw(id: string) {
    attempt('withdrawing the prompt', () => sections.get(id)?.())
    sections.delete(id)
  }
  const stops = [
    observer.onAgent(({ session, ctx }) => {
      withdraw(session.id)
      sections.set(session.id, ctx.systemPrompt.section({ name: SECTION_NAME, order, text, interpolate: false }))
    }),
    observer.onSessionEnd(withdraw),
  ]
  return () => {
    for (const stop of stops) stop()
    for (const id of sections.keys()) withdraw(id)
  }
}
