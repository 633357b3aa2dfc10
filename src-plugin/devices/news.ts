import type { Language } from '#shared/messages/define'
import { stopModelMessages } from '#shared/messages/stops-model'
import { createSignal } from '#shared/signal'
import type { DeviceNews } from '#shared/wire/device-events'
import { atMost, ignore } from '../contain'
import type { HostAgent } from '../host'
import { quoted } from '../quote'

/** A stop usually takes milliseconds, and the model is better told its outcome than that it has begun. */
const OUTCOME_WAIT_MS = 2000

/** What the app last said of the devices. It is kept when the app goes, so that an interlock stays shut. */
export function followNews(language: () => Language) {
  let devices = new Map<string, DeviceNews>()
  const changed = createSignal()
  const told = new WeakMap<HostAgent, Map<string, string>>()
  /** When each agent's model was last asked, and what the app had said by then. */
  const steps = new WeakMap<HostAgent, { at: number; devices: typeof devices }>()
  const stopOf = (id: string) => devices.get(id)?.stop

  function describe(id: string): string {
    const [stop, t] = [stopOf(id), stopModelMessages[language()]]
    if (!stop) return ''
    const { state, cause, check = '', reading = '', unseen } = stop
    return `${t.state[unseen ? 'unseen' : state](quoted(id))} ${cause === 'check' ? t.check(quoted(check), quoted(reading, 200)) : t.cause[cause]}`
  }

  return {
    stopOf,
    isOwed: (id: string): boolean => (stopOf(id)?.state ?? 'stopped') !== 'stopped',
    describe,
    onChange: changed.on,
    hear(news: DeviceNews[]) {
      devices = new Map(news.map((device) => [device.id, device]))
      changed.emit()
    },
    noteStep(agent: HostAgent) {
      steps.set(agent, { at: Date.now(), devices })
    },
    /** Whether a person has asked for this device's stop since the model chose its present calls. */
    isHaltUnread(id: string, agent: HostAgent): boolean {
      const [stop, step] = [stopOf(id), steps.get(agent)]
      if (stop?.cause !== 'halt') return false
      // An agent that was not driving is told of no stop, but its call may have waited for approval since before this one.
      if (!stop.sessions.includes(agent.session.id)) return step !== undefined && stop.at > step.at
      return step?.devices.get(id)?.stop?.at !== stop.at
    },
    /** The stops that concern this agent, each once for each state. */
    takeUntold(agent: HostAgent): string[] {
      const untold: string[] = []
      for (const { id, stop } of devices.values()) {
        if (!stop?.sessions.includes(agent.session.id)) continue
        const known = told.get(agent) ?? new Map<string, string>()
        if (known.get(id) !== `${stop.at} ${stop.state}`) untold.push(describe(id))
        told.set(agent, known.set(id, `${stop.at} ${stop.state}`))
      }
      return untold
    },
    /** Resolves when each of these that has a stop action has been through a stop since `since`, or after a while. */
    async outcomeOf(ids: string[], since: number): Promise<void> {
      const isOver = (id: string) => (stopOf(id)?.at ?? 0) >= since && stopOf(id)?.state !== 'stopping'
      const isKnown = () => ids.every((id) => !devices.has(id) || isOver(id))
      if (isKnown()) return
      let stopListening = ignore
      const known = new Promise<void>((resolve) => (stopListening = changed.on(() => isKnown() && resolve())))
      await atMost(OUTCOME_WAIT_MS, 'waiting for a stop', known)
      stopListening()
    },
  }
}
