import { contextMessages } from '#shared/messages/context-model'
import type { Dispose } from '#shared/signal'
import type { PluginServices, StartPart } from '../services'
import { runtimeEnvTool } from '../tools/runtime-env'
import { statusCheckTool } from '../tools/status-check'
import { createProbes } from './probe'
import { startPushes } from './pushes'
import { offerRules } from './rules'
import { createSessions } from './sessions'

const now = () => Date.now()

function turnOn(services: PluginServices): Dispose {
  const { paths, settings, observer } = services
  const { language, sectionOrder } = settings.current
  const probes = createProbes({ home: paths.home, settings, env: process.env, now })
  const sessions = createSessions(services, probes, now)
  const stops = [
    // The sandbox's root stays writable when a session moves to another folder.
    observer.onAgent(({ session }) => session.header.cwd && probes.distrust(session.header.cwd)),
    offerRules(observer, contextMessages[language].rules, sectionOrder),
    observer.offerTool(runtimeEnvTool(sessions, language)),
    observer.offerTool(statusCheckTool(sessions, services, language)),
    ...startPushes(services, sessions),
  ]
  return () => {
    probes.stop()
    for (const stop of stops) stop()
    for (const id of sessions.live.keys()) sessions.end(id)
  }
}

/** Keeps the model's picture of its environment fresh: the rules, the pushes and their two tools. */
export const startContext: StartPart = (services) => {
  let running: { mode: string; turnOff?: Dispose } | undefined

  /** The other settings are read where they are used. */
  function follow() {
    const { enabled, watchOnly, language, sectionOrder } = services.settings.current
    const isOn = enabled && !watchOnly
    const mode = [isOn, language, sectionOrder].join()
    if (mode === running?.mode) return
    running?.turnOff?.()
    running = { mode, turnOff: isOn ? turnOn(services) : undefined }
  }

  follow()
  const stopFollowing = services.settings.onChange(follow)
  return () => {
    stopFollowing()
    running?.turnOff?.()
  }
}
