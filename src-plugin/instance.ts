import { belfryHome, homePaths } from '#shared/node/paths'
import { excerpt } from '#shared/redact'
import { catchWith, reportCaught } from '#shared/signal'
import { MAX_TEXT_CHARS } from '#shared/wire/fields'
import { atMost, attempt, contained } from './contain'
import { createErrorReports } from './error-reports'
import { onExit } from './exit'
import type { HostContext } from './host'
import { describeLaunch } from './launch'
import { createLink } from './link'
import { createWatch } from './observe'
import { createRequests } from './requests'
import type { StartPart } from './services'
import { openSettings } from './settings'

/** DSH's exit is held up for under half a second. The last look at the files may take most of that. */
const STOP_MS = { parts: 200, changes: 400, all: 440 }
const MAX_PROBLEMS = 50
/** DSH disposes the plugin alike for an exit, a reload and a removal. A reload applies it again within this time. */
const RELOAD_GRACE_MS = 10_000

export interface Instance {
  /** False once it has told the app that it is gone. */
  readonly alive: boolean
  /** Hooks into DSH and starts the parts. Returns the way to undo that, which takes under half a second. */
  attach(host: HostContext, row: unknown): Promise<() => Promise<void>>
}

/** What the app sees as one DSH: one numbering of events, one spool and one picture of its sessions. */
export function createInstance(firstHost: HostContext, firstRow: unknown, parts: StartPart[]): Instance {
  const paths = homePaths(belfryHome())
  const launch = describeLaunch(process.argv, firstHost)
  const settings = openSettings(paths.config, firstRow, launch.profile)
  const link = createLink(paths, launch, (action, session, by) => watch.command(action, session, by))
  const errors = createErrorReports(link)
  catchWith(errors.caught)
  const watch: ReturnType<typeof createWatch> = createWatch(firstHost, link, settings, paths.home)
  const requests = createRequests(firstHost, { link, settings, watch })
  link.onDevices(watch.drives.hear)
  let alive = true
  let farewell: NodeJS.Timeout | undefined
  let detachLatest: (() => Promise<void>) | undefined

  let reportedProblems = ''
  function reportProblems() {
    const messages = settings.problems.slice(0, MAX_PROBLEMS).map((problem) => excerpt(problem, MAX_TEXT_CHARS))
    if (messages.join() === reportedProblems) return
    reportedProblems = messages.join()
    link.report({ type: 'problems', at: Date.now(), source: 'settings', messages })
  }
  settings.onChange(reportProblems)

  // On any signal DSH disposes the plugin before it ends its turns. A turn that is left open tells the app of a death.
  const stopAwaitingExit = onExit((interrupted) => {
    requests.cancelAll()
    watch.endJobs()
    if (interrupted) watch.endSessions()
    watch.drives.leave()
    errors.sendRepeats()
    link.flush()
    watch.changes?.removeCopies()
  })

  const retire = contained('retiring', () => {
    alive = false
    requests.cancelAll()
    stopAwaitingExit()
    watch.drives.leave()
    errors.sendRepeats()
    link.retire()
    watch.changes?.removeCopies()
  })

  return {
    get alive() {
      return alive
    },
    async attach(host, row) {
      if (detachLatest) await detachLatest()
      clearTimeout(farewell)
      const stopFollowing = settings.follow(row)
      reportProblems()
      // First, so that the observer's hooks are outside these and see the whole wait.
      const stopRaising = attempt('hooking requests', () => requests.attach(host))
      const { observer, detach } = watch.attach(host)
      link.connect()
      const stops = parts.map((start) =>
        attempt('starting a part', () => start({ host, paths, settings, link, observer })),
      )

      async function stop() {
        const deadline = performance.now() + STOP_MS.all
        stopFollowing()
        // The parts report their latest state just before a batch leaves, so one leaves while they still can.
        link.flush()
        const partsStopped = atMost(STOP_MS.parts, 'stopping a part', ...stops.map(async (stopPart) => stopPart?.()))
        await Promise.all([partsStopped, watch.changes?.settle(STOP_MS.changes)])
        detach()
        stopRaising?.()
        await link.disconnect(deadline - performance.now())
        farewell = setTimeout(retire, RELOAD_GRACE_MS).unref()
      }
      let stopping: Promise<void> | undefined
      detachLatest = () =>
        (stopping ??= stop().catch((error: unknown) => {
          reportCaught('stopping', error)
          retire()
        }))
      return detachLatest
    },
  }
}
