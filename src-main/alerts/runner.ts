import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '#shared/errors'
import { onTheBeat } from '#shared/node/on-the-beat'
import { callGuarded } from '#shared/signal'
import type { Dispose } from '#shared/signal'
import { SECOND } from '#shared/time'
import type { Attempt } from '../channels'
import type { CoreContext } from '../kernel/context'
import type { Action } from './actions'
import type { Alert } from './alert'
import type { Engine } from './engine'
import type { HoldCommand } from './faults/budget-holds'
import type { Input } from './faults/observe'
import { reportedAs } from './faults/reported'
import type { Send } from './pipeline/deliver'
import type { AlertStore } from './store'

/** How long a quit waits for messages on their way, which would otherwise be sent again. */
const CLOSING_MS = 1500
/** However much news comes, deciding takes no more than this share of the time. */
const MOST_OF_THE_TIME = 1 / 20
const LEAST_GAP_MS = 20

export interface Outlets {
  send(send: Send): Promise<Attempt>
  pause(session: string): Promise<void>
  hold(command: HoldCommand): Promise<void>
  record(alert: Alert): void
  acknowledged?(alert: Alert): void
  titleOf(alert: Alert): string
  /** After each decision and each attempt. */
  keepUp?(): void
}

export interface Runner {
  feed(input: Input): void
  /** Applies a person's choice, and returns how many alerts it changed. */
  act(action: Action, id?: string): number
  /** Decides now, and saves. For a change that was made to the engine directly. */
  commit(): void
  close(): Promise<void>
}

/** Has the engine decide after each piece of news, and each second while anything is going on, and carries that out. */
export function createRunner(context: CoreContext, engine: Engine, store: AlertStore, outlets: Outlets): Runner {
  const inFlight = new Set<Promise<void>>()
  let soon: NodeJS.Timeout | undefined
  let stopBeat: Dispose | undefined
  let notBefore = 0
  let shownBudgets = '[]'
  let closed = false

  const log = (alert: Alert, text: string) =>
    context.log.write('alert', `${alert.id} "${outlets.titleOf(alert)}": ${text}`)

  function note(alert: Alert, said: string[]) {
    log(alert, said.join('; '))
    if (alert.edition) outlets.record(alert)
    store.saveSoon()
    context.changed('alerts')
  }

  function runSoon() {
    const guarded = () => callGuarded('deciding on alerts', run, undefined)
    soon ??= setTimeout(guarded, Math.max(0, notBefore - performance.now())).unref()
  }

  function feed(input: Input) {
    const { matters, pauses = [] } = engine.observe(input)
    for (const { session, fault } of pauses) {
      outlets.pause(session).then(
        () => feed({ type: 'paused', fault, pause: { state: 'confirmed' } }),
        (error) => feed({ type: 'paused', fault, pause: { state: 'failed', error: messageOf(error) } }),
      )
    }
    if (matters === 'lasting' || pauses.length) store.saveSoon()
    if (!matters) return
    runSoon()
    // The wording of an open alert follows its readings.
    if (engine.state.alerts.length && input.type !== 'events') context.changed('alerts')
  }

  async function carry(send: Send) {
    // A fault in wording one message must not end all messages to that audience.
    const attempt = await outlets.send(send).catch((error: unknown): Attempt => {
      context.log.caught('sending an alert', error)
      return { ok: false, error: messageOf(error), permanent: false }
    })
    const name = engine.state.recipients[send.audience]?.channel?.id ?? send.audience
    const outcome = attempt.ok
      ? `sent to ${name}`
      : `${attempt.permanent ? 'refused by' : 'not delivered to'} ${name}: ${attempt.error}`
    for (const { alert, event } of send.notices) log(alert, `"${event}" ${outcome}`)
    for (const alert of engine.attempted(send, attempt)) outlets.record(alert)
    store.saveSoon()
    // Saved before anything else can happen, so that a crash does not repeat it. A backlog is saved in batches.
    if (attempt.ok && (engine.queued.get(send.audience) ?? 0) <= 1) store.flush()
    outlets.keepUp?.()
    context.changed('alerts')
    runSoon()
  }

  function run() {
    clearTimeout(soon)
    soon = undefined
    if (closed) return
    // Set first, so that a decision that throws is tried again.
    stopBeat ??= onTheBeat(SECOND, () => performance.now() >= notBefore && run())
    const startedAt = performance.now()
    const { away } = engine.state
    const { sends, holds, changes, isAtRest } = engine.decide()
    notBefore = startedAt + Math.max(LEAST_GAP_MS, (performance.now() - startedAt) / MOST_OF_THE_TIME)
    for (const send of sends) {
      const carrying = carry(send).finally(() => inFlight.delete(carrying))
      inFlight.add(carrying)
    }
    for (const command of holds) {
      store.saveSoon()
      outlets.hold(command).then(
        () => feed({ type: 'held', command }),
        (error) => feed({ type: 'held', command, error: messageOf(error) }),
      )
    }
    for (const { alert, said } of changes) note(alert, said)
    // A budget's alert says how much is used and whom it holds, which changes without being news.
    const budgets = JSON.stringify(
      reportedAs(engine.state.memory, ['budget']).map(({ facts, pause }) => [facts, pause]),
    )
    if (away !== engine.state.away || budgets !== shownBudgets) context.changed('alerts')
    shownBudgets = budgets
    outlets.keepUp?.()
    if (!isAtRest) return
    stopBeat()
    stopBeat = undefined
  }

  function commit() {
    run()
    store.saveSoon()
    store.flush()
    context.changed('alerts')
  }

  return {
    feed,
    commit,
    act(action, id) {
      const changed = engine.act(action, id)
      for (const alert of changed) note(alert, [`the person chose ${action.type}`])
      if (action.type === 'acknowledge') for (const alert of changed) outlets.acknowledged?.(alert)
      commit()
      return changed.length
    },
    async close() {
      closed = true
      clearTimeout(soon)
      stopBeat?.()
      await Promise.race([Promise.all(inFlight), delay(CLOSING_MS, undefined, { ref: false })])
      store.saveSoon()
      store.flush()
    },
  }
}
