import { randomUUID } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import type { Summary } from '#shared/api/app'
import type { computersApi, ComputerView } from '#shared/api/computers'
import type { Caller, Handlers } from '#shared/api/method'
import type { MethodName } from '#shared/api/methods'
import { absenceOf } from '#shared/computer-absence'
import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import { isBusy } from '#shared/session-state'
import { callGuarded, createSignal } from '#shared/signal'
import type { Subscribe } from '#shared/signal'
import { SECOND } from '#shared/time'
import type { ListName, Reach, ToldNotice } from '#shared/wire/relay'
import type { Rows } from '#shared/wire/relay-rows'
import type { CoreContext } from '../kernel/context'
import { createViewers } from './far/viewers'
import type { Links } from './near/links'
import { mergeSummaries, summaryOf, viewOf } from './view'

/** All that a slow computer can add to `belfry status`. */
const REFRESH_WITHIN_MS = 250

interface Sources {
  /** How well this computer's channels reach a person. */
  reach(): Reach
  onReach: Subscribe
}

export type Computers = ReturnType<typeof startComputers>

/** The other computers: those that this one shows, and those that show it. Their code is loaded when there is one. */
export function startComputers(context: CoreContext, { reach, onReach }: Sources) {
  const { settings, clock } = context
  const hub = randomUUID()
  const startedAt = Date.now()
  const news = createSignal()
  const viewers = createViewers(context, hub)
  let links: Links | undefined
  let loading: Promise<Links> | undefined
  let isClosed = false

  const load = () =>
    (loading ??= import('./near/links').then(({ openLinks }) => {
      links = openLinks(context, { hub, reach, onNews: () => queueMicrotask(news.emit) })
      if (isClosed) links.close()
      return links
    }))
  const loadIfNeeded = () => settings.current.computers.length > 0 && load()
  const subscriptions = [
    settings.onChange(loadIfNeeded),
    viewers.onChange(news.emit),
    onReach(() => links?.introduce()),
  ]
  callGuarded('connecting to other computers', loadIfNeeded, undefined)

  /** The enabled ones, or the one that is named. */
  function chosen(only?: string, language = settings.language) {
    const rows = settings.current.computers.filter(({ id, enabled }) => enabled && (only ?? id) === id)
    if (only !== undefined && rows.length === 0) throw new Error(computerMessages[language].noSuch(only))
    return rows.map((row) => ({ row, link: links?.get(row.id) }))
  }

  const list = (language = settings.language): ComputerView[] =>
    settings.current.computers.map((row) => viewOf(row, links?.get(row.id), language, startedAt))

  const summaries = (language: Language, only?: string) =>
    chosen(only, language).map(({ row, link }) => ({
      computer: row.id,
      isConnected: link?.state === 'connected',
      summary: summaryOf(row.id, link, language),
    }))

  return {
    list,
    viewers,
    summaries,
    /** What they last said, at once. Each row has its `computer`. */
    rows: <List extends ListName>(name: List, language = settings.language, only?: string): Rows[List][] =>
      chosen(only, language).flatMap(({ link }) => link?.rows(name, language) ?? []),
    /** Someone is reading this list, so readings that only drift are wanted too. */
    look: (name: ListName, only?: string) => chosen(only).forEach(({ link }) => link?.look(name)),
    async refresh(): Promise<void> {
      const asked = chosen().flatMap(({ link }) => link?.refresh() ?? [])
      if (asked.length > 0) await Promise.race([Promise.all(asked), delay(REFRESH_WITHIN_MS, null, { ref: false })])
    },
    withOthers: (own: Summary, language = settings.language) => mergeSummaries(own, summaries(language), language),
    async call(computer: string, method: MethodName, params: unknown, caller: Caller): Promise<unknown> {
      const link = chosen(computer, caller.language)[0]?.link
      if (!link) throw new Error(computerMessages[caller.language].notSent(computer))
      return links?.forward(link, method, params, caller)
    },

    /** For the alerts: each computer's own, whether it is lost, and who is reading this one. */
    standing: () =>
      chosen().map(({ row, link }) => ({
        id: row.id,
        lostForMs: link ? link.lostForMs : clock.awake(),
        alertAfterMs: row.alertAfterSeconds * SECOND,
        alerts: () => (link?.state === 'connected' ? link.rows('alerts', settings.language) : undefined),
        absence: absenceOf(link?.fault),
        cause: () => link?.fault?.message ?? '',
        wasAtWork: () =>
          !!link?.mirror.rows('sessions').some(({ status }) => isBusy(status)) ||
          !!link?.mirror.rows('devices').some(({ state }) => state !== 'idle'),
      })),
    told: (computer: string, notices: ToldNotice[], channel: string) =>
      links?.get(computer)?.send({ type: 'told', notices, channel }),
    onNews: news.on,

    handlers: {
      'computers.list': (_params, { language }) => list(language),
      'computers.get': async (params) => (await load()).handlers['computers.get'](params),
      'computers.try': async (params, caller) => (await load()).handlers['computers.try'](params, caller),
      'computers.save': async (params, caller) => (await load()).handlers['computers.save'](params, caller),
      'computers.remove': async (params) => (await load()).handlers['computers.remove'](params),
    } satisfies Handlers<typeof computersApi>,
    close() {
      isClosed = true
      for (const unsubscribe of subscriptions) unsubscribe()
      links?.close()
    },
  }
}
