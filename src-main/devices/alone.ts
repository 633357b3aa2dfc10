import type { HaltResult } from '#shared/api/devices'
import { settingsInForce } from '#shared/config/in-force'
import type { StopAction } from '#shared/config/stop-action'
import type { Language } from '#shared/messages/define'
import { stopMessages } from '#shared/messages/stops'
import { configFile } from '#shared/node/config-file'
import type { HomePaths } from '#shared/node/paths'
import { createDrivers } from '../checks/run/drivers'
import type { Drivers } from '../checks/run/drivers'
import { openLog } from '../kernel/log'
import type { Log } from '../kernel/log'
import { openAction } from './action'
import { Attempts } from './attempts'
import { interlocksIn } from './interlocks'
import { RETRY_MS } from './machine'
import { drivenIn } from './store'

/** New attempts begin for this long. The person is waiting at the terminal. */
const TRY_FOR_MS = 5000

interface Surroundings {
  drivers: Drivers
  log: Log
  language: Language
  /** With no app, nothing ends the calls that drive these. */
  driven: string[]
}

async function haltOne(id: string, action: StopAction, around: Surroundings): Promise<HaltResult> {
  const { drivers, log, language, driven } = around
  const attempts = new Attempts((written) => openAction(written, drivers, () => language))
  const askedAt = Date.now()
  const error = await new Promise<string | null>((resolve) => {
    let pending = 0
    let isLast = false
    async function attempt() {
      isLast = Date.now() - askedAt + RETRY_MS.otherwise > TRY_FOR_MS
      if (isLast) clearInterval(timer)
      pending++
      const failure = await attempts.run(action, askedAt)
      log.write(
        'device',
        `${id}: belfry halt, by ${action.kind}, ${failure === null ? 'succeeded' : `failed: ${failure}`}`,
      )
      const hasHope = --pending > 0 || !isLast
      if (failure !== null && hasHope) return
      clearInterval(timer)
      resolve(failure)
    }
    const timer = setInterval(attempt, RETRY_MS.otherwise)
    void attempt()
  })
  attempts.release()
  const t = stopMessages[language].result
  return error === null
    ? { id, outcome: 'stopped', text: t[driven.includes(id) ? 'unseen' : 'stopped'](id) }
    : { id, outcome: 'notStopped', text: t.failed(id, error) }
}

/** Stops one device, or each that has an action, with no app. It knows of no agent, and keeps nothing but the log. */
export async function haltWithoutApp(paths: HomePaths, language: Language, only?: string): Promise<HaltResult[]> {
  const t = stopMessages[language]
  const { settings } = settingsInForce(configFile(paths.config).read(language), language, process.env)
  const interlocks = interlocksIn(settings.plugin.feedforward)
  if (only !== undefined && !interlocks.has(only)) throw new Error(t.noSuchDevice(only, [...interlocks.keys()]))
  const chosen = [...interlocks].filter(([id, { action }]) => (only === undefined ? action : id === only))
  const around = { drivers: createDrivers(paths.home), log: openLog(paths.log), language, driven: drivenIn(paths.home) }
  const results = await Promise.all(
    chosen.map(async ([id, { action }]): Promise<HaltResult> =>
      action ? haltOne(id, action, around) : { id, outcome: 'notStopped', text: t.result.noStop(id) },
    ),
  )
  await Promise.all([around.drivers.close(), around.log.close()])
  return results
}
