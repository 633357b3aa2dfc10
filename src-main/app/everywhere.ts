import type { AlertView } from '#shared/api/alerts'
import type { StatusReport } from '#shared/api/app'
import type { CheckDetail } from '#shared/api/checks'
import type { HaltResult } from '#shared/api/devices'
import type { Caller, Handlers } from '#shared/api/method'
import type { Api, MethodName, Result } from '#shared/api/methods'
import type { CheckStatus } from '#shared/checks/status'
import { messageOf } from '#shared/errors'
import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import type { ListName } from '#shared/wire/relay'
import type { Rows } from '#shared/wire/relay-rows'
import { rank } from '../alerts/fault'
import type { Computers } from '../computers'
import type { Forward } from '../hub/dispatch'
import type { Services } from './services'

// The merged view: this computer's answers, joined with what the others last said.

const LIST_OF = {
  'activity.sessions': 'sessions',
  'alerts.open': 'alerts',
  'checks.list': 'checks',
  'devices.list': 'devices',
  'requests.list': 'requests',
} as const
const CHOICES = ['alerts.acknowledge', 'alerts.snooze', 'alerts.mute', 'alerts.unmute'] as const

type Shown = Omit<Rows, 'alerts'> & { alerts: AlertView }

function othersRows<List extends ListName>(computers: Computers, list: List, language?: Language, only?: string) {
  if (list !== 'alerts') return computers.rows(list, language, only) as Shown[List][]
  const open = computers.rows('alerts', language, only).filter(({ resolvedAt }) => resolvedAt === null)
  return open.map(({ edition: _edition, news: _news, isOver: _isOver, ask: _ask, ...view }) => view) as Shown[List][]
}

const ORDER: { [List in ListName]?: (a: Shown[List], b: Shown[List]) => number } = {
  alerts: (a, b) => rank(b) - rank(a) || b.raisedAt - a.raisedAt,
  requests: (a, b) => a.since - b.since,
  sessions: (a, b) => b.lastActiveAt - a.lastActiveAt,
}

function joined<List extends ListName>(computers: Computers, list: List, own: Shown[List][], language?: Language) {
  const others = othersRows(computers, list, language)
  const all: Shown[List][] = [...own.map((row) => ({ ...row, computer: null })), ...others]
  const order = ORDER[list]
  return order && others.length > 0 ? all.sort(order) : all
}

/** Every computer's rows, at once, for the tray and the toasts. */
export const rowsEverywhere = ({ computers, alerts, requests, activity, devices }: Services) => ({
  alerts: () => joined(computers, 'alerts', alerts.open()),
  requests: () => joined(computers, 'requests', requests.list()),
  sessions: () => joined(computers, 'sessions', activity.sessions()),
  devices: () => joined(computers, 'devices', devices.list()),
})

/** The link token gets no more of another computer's check than of its own. */
function statusOf(check: CheckDetail): CheckStatus {
  const { key, id, workspace, kind, state, cause, observedAt, since, durationMs, data, reasons, faults } = check
  const { unstable, intervalMs, timeoutMs, link, computer, lost } = check
  const reading = { state, cause, observedAt, since, durationMs, data, reasons, faults, unstable }
  return { key, id, workspace, kind, ...reading, intervalMs, timeoutMs, link, computer, lost }
}

function statusEverywhere(computers: Computers, own: StatusReport, language: Language): StatusReport {
  const here = <Row>(rows: Row[]) => rows.map((row) => ({ ...row, computer: null }))
  const alerts = othersRows(computers, 'alerts', language)
  return {
    ...own,
    ...computers.withOthers(own, language),
    healthy: own.healthy && computers.summaries(language).every(({ summary }) => summary.healthy),
    requests: joined(computers, 'requests', own.requests, language).filter(({ ending }) => !ending),
    sessions: joined(computers, 'sessions', own.sessions, language),
    devices: joined(computers, 'devices', own.devices ?? [], language),
    checks: [...here(own.checks), ...computers.rows('checks', language).map(statusOf)],
    alerts: [
      ...here(own.alerts),
      ...alerts.map(({ id, severity, title, raisedAt, computer, lost }) => ({
        id,
        severity,
        title,
        raisedAt,
        computer,
        lost,
      })),
    ],
    computers: computers.list(language),
  }
}

/** No computer's stop waits for another's. One that is lost may have any device moving. */
function haltOthers(computers: Computers, caller: Caller): Promise<HaltResult[]>[] {
  return computers.summaries(caller.language).map(async ({ computer, isConnected }): Promise<HaltResult[]> => {
    const devices = computers.rows('devices', caller.language, computer)
    if (isConnected && devices.length === 0) return []
    try {
      return (await computers.call(computer, 'devices.halt', {}, caller)) as HaltResult[]
    } catch (error) {
      return [{ id: computer, computer, outcome: 'notStopped', text: messageOf(error) }]
    }
  })
}

/** The same handlers, taking in the other computers when they are asked for `all`. */
export function withOtherComputers(own: Handlers<Api>, computers: Computers): Handlers<Api> {
  type AnyHandler = (params: { all?: boolean; id?: string }, caller: Caller) => Promise<unknown>
  const lists = Object.entries(LIST_OF).map(([name, list]): [string, AnyHandler] => [
    name,
    async (params, caller) => {
      const rows = await own[name as keyof typeof LIST_OF](params, caller)
      if (!params.all) return rows
      if (caller.access === 'user') computers.look(list)
      return joined(computers, list, rows, caller.language)
    },
  ])
  const choices = CHOICES.map((name): [string, AnyHandler] => [
    name,
    async ({ all, ...params }, caller) => {
      const alerts = all && params.id === undefined ? othersRows(computers, 'alerts') : []
      const having = [...new Set(alerts.flatMap(({ computer, lost }) => (lost ? [] : (computer ?? []))))]
      const results = (await Promise.all([
        own[name](params as never, caller),
        ...having.map((computer) => computers.call(computer, name, params, caller)),
      ])) as Result<typeof name>[]
      const lost = alerts.find((alert) => alert.lost)?.computer
      const sum = results.reduce((a, b) => ({ count: a.count + b.count, left: a.left + b.left }))
      return lost ? { ...sum, unreached: computerMessages[caller.language].notSent(lost) } : sum
    },
  ])
  return {
    ...own,
    ...Object.fromEntries([...lists, ...choices]),
    async 'app.summary'(params, caller) {
      const summary = await own['app.summary'](params, caller)
      return params.all === false ? summary : computers.withOthers(summary, caller.language)
    },
    async 'app.status'(params, caller) {
      await computers.refresh()
      return statusEverywhere(computers, await own['app.status'](params, caller), caller.language)
    },
    async 'devices.halt'(params, caller) {
      const here = own['devices.halt'](params, caller)
      const others = params.all && params.id === undefined ? haltOthers(computers, caller) : []
      return (await Promise.all([here, ...others])).flat()
    },
  }
}

/** Answers a call that names a computer. Its lists and its summary are here already, also while it is lost. */
export const forwardWith =
  (computers: Computers): Forward =>
  async (computer, method: MethodName, params, caller) => {
    if (method === 'app.summary') return computers.summaries(caller.language, computer)[0]?.summary
    if (!Object.hasOwn(LIST_OF, method)) return computers.call(computer, method, params, caller)
    const list = LIST_OF[method as keyof typeof LIST_OF]
    const rows = othersRows(computers, list, caller.language, computer)
    computers.look(list, computer)
    return rows
  }
