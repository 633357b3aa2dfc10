import type { activityApi, ActivityTotals, DaySpend } from '#shared/api/activity'
import type { Handlers } from '#shared/api/method'
import { historyMessages } from '#shared/messages/history'
import { finishedCalls } from '#shared/outcome'
import type { CoreContext } from '../kernel/context'
import type { History } from '../history'
import type { RangeQuery } from '../history/queries/range-stats'
import { boardOf, processLoad } from './board'
import { KnownFolders } from './folders'
import { Journal } from './journal'
import { LiveState } from '../model/live-state'
import { priceList } from '../model/pricing'
import { outcomesOf, tokensOf } from '../model/tally'
import { workView } from '../model/work'

export type Activity = Awaited<ReturnType<typeof startActivity>>

export async function startActivity(context: CoreContext, history: History) {
  const { settings, clock } = context
  const state = new LiveState(priceList(settings.current.prices))
  const journal = new Journal(context, history.storage, state)
  // The history says why it could not be read, and monitoring starts from nothing.
  const stored = await history.storage.ask('restore', undefined).catch(() => undefined)
  if (stored) state.restore(stored)
  const folders = new KnownFolders(stored?.folders ?? [])
  journal.events.on((events) => {
    for (const event of events) if (event.type === 'session') folders.add(event.cwd)
  })

  const close = settings.onChange(() => {
    state.prices = priceList(settings.current.prices)
    context.changed('activity')
    context.changed('history')
  })

  const sessions = () => state.sessions.listed(clock.now()).map((held) => state.view(held))
  const today = () => state.today(clock.now())

  const spend = (): DaySpend => ({
    today: today(),
    perHour: state.perHour(clock.now()),
    budgets: settings.current.alerts.budgets,
  })

  function session(id: string) {
    const held = state.sessions.get(id)
    return held && state.view(held)
  }

  function totals(): ActivityTotals {
    const outcomes = outcomesOf(state.sinceReset)
    const { sums } = state.sinceReset
    const { cost } = state.usageSinceReset.spending(state.prices)
    return { calls: finishedCalls(outcomes), outcomes, tokens: tokensOf(sums), cost, droppedEvents: sums.droppedEvents }
  }

  const board = async (query: RangeQuery) =>
    boardOf(state, await history.storage.ask('rangeStats', query), query.session, clock.now())

  history.showLive(session)
  history.doubt((id) => state.instances.get(state.sessions.get(id)?.record.instance ?? '')?.unproven === true)
  return {
    journal,
    openInstances: () => state.running().map(({ info }) => info),
    instanceOf: (id: string) => state.instanceOf(id),
    /** The new events of each batch, once each, after the sessions reflect the whole batch. */
    onEvents: journal.events.on,
    onInstanceNews: journal.instanceNews.on,
    /** A session's DSH went away during a turn. */
    onSessionLost: journal.lost.on,
    /** Live and recent ones, latest first. */
    sessions,
    session,
    /** A short name that tells the folder from the others. */
    projectName: (folder: string) => folders.nameOf(folder),
    totals,
    /** Since local midnight. A reset does not touch it. */
    today,
    spend,
    board,
    /** The raw figures, for the routes that present them in other programs' formats. */
    counters: () => ({
      sinceStart: state.sinceStart,
      sinceReset: state.sinceReset,
      inFlight: state.openCalls().length,
      process: processLoad(state, clock.now()),
    }),
    problems: () => [
      ...new Set(state.running().flatMap(({ problems }) => Object.values(problems).flat())),
      ...(journal.isBehind ? [historyMessages[settings.language].behind] : []),
    ],
    close,
    handlers: {
      'activity.sessions': sessions,
      'activity.work'({ session: id }) {
        const held = state.sessions.get(id)
        return held ? workView(held.work) : history.storage.ask('work', id)
      },
      'activity.seen': ({ sessions: ids }) => journal.markSeen(ids),
      'activity.folders': () => folders.list(),
      'activity.totals': () => ({ ...totals(), ...spend(), resetAt: state.resetAt }),
      'activity.board': ({ range = { spanMs: settings.current.board.windowSec * 1000 }, ...rest }) =>
        board({ range, ...rest }),
      'activity.options': () => settings.current.board,
      'activity.setOptions'(options) {
        const given = Object.entries(options).filter(([, value]) => value !== undefined)
        if (given.length) settings.edit(given.map(([key, value]) => ({ path: ['board', key], value })))
        return settings.current.board
      },
      'activity.reset': async () => ({ resetAt: await journal.reset() }),
    } satisfies Handlers<typeof activityApi>,
  }
}
