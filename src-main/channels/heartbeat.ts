import type { Delivery } from '#shared/api/alerts'
import { alertMessages } from '#shared/messages/alerts'
import type { CoreContext } from '../kernel/context'
import type { Courier } from './courier'

/** One lost request is the outside service's to judge. */
const FAILURES_TO_REPORT = 3

export interface Heartbeat {
  status(): Delivery['heartbeat']
  problems(): string[]
  close(): void
}

/** Calls a URL at a steady pace, so that whoever is behind it notices when the calls stop. */
export function startHeartbeat({ settings, changed }: CoreContext, courier: Courier): Heartbeat {
  let status: Delivery['heartbeat'] = null
  let failures = 0
  let timer: NodeJS.Timeout | undefined
  let running = ''

  function configure() {
    const { heartbeatUrl: url, heartbeatMinutes } = settings.current.alerts
    if (running === `${heartbeatMinutes} ${url}`) return
    running = `${heartbeatMinutes} ${url}`
    clearInterval(timer)
    failures = 0
    status = null
    if (!url) return
    const own: NonNullable<Delivery['heartbeat']> = { lastOkAt: null, error: null }
    status = own
    const beat = async () => {
      const error = await courier.ping(url, settings.language)
      if (own !== status) return
      Object.assign(own, { error, lastOkAt: error ? own.lastOkAt : Date.now() })
      if (failures >= FAILURES_TO_REPORT - 1) changed('app')
      failures = error ? failures + 1 : 0
      changed('alerts')
    }
    timer = setInterval(beat, heartbeatMinutes * 60_000).unref()
    void beat()
  }

  configure()
  const unsubscribe = settings.onChange(configure)
  return {
    status: () => status,
    problems: () =>
      status?.error && failures >= FAILURES_TO_REPORT
        ? [alertMessages[settings.language].heartbeatFailing(status.error)]
        : [],
    close() {
      unsubscribe()
      clearInterval(timer)
    },
  }
}
