import type { ToldNotice } from '#shared/wire/relay'
import type { Attempt } from '../channels'
import { act } from './actions'
import type { Action } from './actions'
import type { Alert } from './alert'
import { changesOf } from './changes'
import type { HoldCommand } from './faults/budget-holds'
import { reviewBudgets } from './faults/budgets'
import { withDelivery } from './deliveries'
import { observe, tidy } from './faults/observe'
import type { Input, Observed } from './faults/observe'
import { isAgentRunning } from './faults/sessions'
import type { Moment } from './moment'
import { decide } from './pipeline'
import { endAbsence } from './pipeline/away'
import { afterSend } from './pipeline/deliver'
import type { Send } from './pipeline/deliver'
import { afterGuestSend, isAwaited } from './pipeline/guests'
import { afterToldElsewhere } from './pipeline/hand-over'
import { afterAttempt, ELSEWHERE, followChannels } from './recipients'
import { renameCheck } from './rename-check'
import type { AlertState } from './state'

export interface Decision {
  sends: Send[]
  /** The agents that a budget is to pause or let go. Report each with a `held` input. */
  holds: HoldCommand[]
  /** The alerts that changed, and how. */
  changes: { alert: Alert; said: string[] }[]
  /** Nothing will need deciding until there is news. */
  isAtRest: boolean
}

/** The state, and the few ways in which it changes. The app gives it the real time, and tests a simulated one. */
export class Engine {
  /** How many notices each audience is owed. */
  queued = new Map<string, number>()
  private readonly busy = new Set<string>()

  constructor(
    public state: AlertState,
    readonly moment: () => Moment,
  ) {}

  observe(input: Input): Observed {
    const moment = this.moment()
    const { state } = this
    if (input.type === 'start') for (const recipient of Object.values(state.recipients)) recipient.nextAt = 0
    if (input.type === 'start' || input.type === 'settings') {
      state.recipients = followChannels(state.recipients, moment.world.channels(), state.alerts)
    }
    if (input.type === 'renamed') renameCheck(state, input.from, input.to)
    return observe(state.memory, input, moment)
  }

  /** Report each send with `attempted`. Until then its audience is sent nothing else. */
  decide(): Decision {
    const moment = this.moment()
    const before = new Map(this.state.alerts.map((alert) => [alert.id, alert]))
    const holds = reviewBudgets(this.state.memory, moment)
    const { state, alerts, owed, sends } = decide(this.state, moment, this.busy)
    this.state = state
    this.queued = new Map(owed.map(({ audience, notices }) => [audience.key, notices.length]))
    for (const { audience } of sends) this.busy.add(audience)
    tidy(state.memory, moment)

    const { checks, reported, withdrawn, reviewAt } = state.memory
    const isPending = [state.firstSeen, checks, reported, withdrawn].some((table) => Object.keys(table).length)
    // A computer that is not there is waited for at rest: its return is news.
    const isLive = ({ resolved, heard, asked }: Alert) =>
      !resolved ||
      Object.entries(heard).some(([key, { end }]) => (key === ELSEWHERE && !asked?.isOpen ? !end : end !== 'done'))
    const hasGuests =
      state.guests.some((guest) => isAwaited(guest, moment)) ||
      owed.some(({ notices }) => notices.some(({ alert }) => alert.guest))
    const awaitsReturn = state.away?.to === null && moment.world.hasDesktop
    const isBusy = isPending || reviewAt !== null || awaitsReturn || hasGuests || state.alerts.some(isLive)
    const changes = alerts.map((alert) => ({ alert, said: changesOf(before.get(alert.id), alert, moment) }))
    return {
      sends,
      holds,
      changes: changes.filter(({ said }) => said.length),
      isAtRest: !isBusy && !isAgentRunning(moment.world),
    }
  }

  /** Returns the alerts whose record of deliveries it changed. */
  attempted(send: Send, attempt: Attempt): Alert[] {
    this.busy.delete(send.audience)
    const moment = this.moment()
    const channel = this.state.recipients[send.audience]?.channel?.id ?? null
    // The news of its end tells of an alert only someone who had not heard of it.
    const told = new Set(
      send.notices.flatMap(({ alert, event, told: had }) => (event === 'resolved' && had ? [] : alert.id)),
    )
    const sent = afterSend(this.state.alerts, send, attempt.ok, moment)
    this.state.alerts = sent.map((alert) =>
      told.has(alert.id) ? withDelivery(alert, channel, attempt, moment.now) : alert,
    )
    const guests = afterSend(this.state.guests ?? [], send, attempt.ok, moment)
    this.state.guests = attempt.ok && channel ? afterGuestSend(guests, send.audience, send.notices) : guests
    this.tested(send.audience, attempt)
    return this.state.alerts.filter((alert, index) => alert !== sent[index])
  }

  /** Another computer has sent these to its `channel`. Returns the alerts that it changed. */
  toldElsewhere(notices: ToldNotice[], channel: string): Alert[] {
    const moment = this.moment()
    const before = new Set(this.state.alerts)
    this.state.alerts = afterToldElsewhere(this.state.alerts, notices, this.state.recipients, moment).map((alert) =>
      before.has(alert) ? alert : withDelivery(alert, channel, { ok: true, gapMs: 0 }, moment.now),
    )
    return this.state.alerts.filter((alert) => !before.has(alert))
  }

  /** An attempt that carried no alert. */
  tested(audience: string, attempt: Attempt): void {
    const { now, steady, world } = this.moment()
    const isCutOff = steady < this.state.memory.graceUntil || !world.isOnline()
    this.state.recipients = afterAttempt(this.state.recipients, audience, attempt, { now, steady, isCutOff })
  }

  /** Returns the alerts that it changed. */
  act(action: Action, id?: string): Alert[] {
    const before = new Set(this.state.alerts)
    act(this.state, action, id, this.moment().now)
    return this.state.alerts.filter((alert) => !before.has(alert))
  }

  endAbsence(): void {
    this.state.away = endAbsence(this.state.away, this.moment())
  }
}
