import { interlockMessages } from '#shared/messages/interlock-model'
import type { Rule } from '#shared/rules/rule'
import type { Dispose } from '#shared/signal'
import { MAX_AWAITED_NAMES } from '#shared/wire/hold-events'
import { contained } from '../../contain'
import { someNames } from '../../context/interlock-facts'
import { DEVICE_CANCELLED } from '../../devices/drives'
import type { HostAgent, HostCall } from '../../host'
import { describeLaunch } from '../../launch'
import { nameOf } from '../../observe/sessions'
import { quoted } from '../../quote'
import type { FinishedCall, PluginServices, Step } from '../../services'
import { isOpen } from './interlock'
import { refusalsOf } from './refusals'
import type { RuleBook } from './rule-book'

/** Until a person's next prompt. They end the loop that a flapping check would make. */
const MAX_WAKES = 20
const MAX_FUTILE_WAKES = 3

/** Wakes a session that ended its turn after a refusal by an interlock with `resume`, when that opens. */
export class Wakes {
  readonly #services: PluginServices
  readonly #book: RuleBook
  /** The sessions that are due a wake, with the checks that they wait for. */
  readonly #due = new Map<HostAgent, string[]>()
  readonly #toReview = new Set<HostAgent>()
  #stopListening: Dispose | undefined
  #isHeadless: boolean | undefined

  constructor(services: PluginServices, book: RuleBook) {
    this.#services = services
    this.#book = book
  }

  start(): Dispose {
    const { observer, settings } = this.#services
    const { steering } = observer
    const reviewDue = () => this.#due.forEach((_checks, agent) => this.#reviewSoon(agent))
    const subscriptions = [
      observer.onAgent((agent) => this.#reviewSoon(agent)),
      observer.onSessionEnd((id) => this.#due.forEach((_checks, agent) => agent.id === id && this.#forget(agent))),
      observer.beforeStep((step) => this.#noteStep(step)),
      steering.onTurnEnd(({ agent, ending }) => {
        const root = steering.rootOf(agent)
        if (ending === 'aborted' || (agent === root && ending !== 'completed')) return this.#forget(root)
        // The app has taken the start of this turn for the end of the wait.
        delete refusalsOf.get(agent)?.reported
        this.#reviewSoon(root)
      }),
      steering.onStop((agent) => this.#forget(steering.rootOf(agent))),
      observer.onCall((finished) => finished.event.code === DEVICE_CANCELLED && this.#noteCancelled(finished)),
      observer.drives.news.onChange(reviewDue),
      steering.onResume(reviewDue),
      settings.onChange(reviewDue),
    ]
    return () => {
      for (const stop of [...subscriptions, this.#stopListening]) stop?.()
      this.#toReview.clear()
    }
  }

  /** Returns whether the session will be woken, should it end its turn. */
  noteRefusal(agent: HostAgent, rule: Rule): boolean {
    const root = this.#services.observer.steering.rootOf(agent)
    const refusals = refusalsOf.get(root) ?? { standing: new Map(), wakes: 0, futileWakes: 0 }
    refusalsOf.set(root, refusals)
    refusals.standing.delete(rule.id)
    refusals.standing.set(rule.id, { at: Date.now(), needs: rule.unless })
    return agent === root && this.#resumable(root).includes(rule)
  }

  notePassage(agent: HostAgent, interlocks: string[]): void {
    const refusals = refusalsOf.get(this.#services.observer.steering.rootOf(agent))
    if (!refusals) return
    for (const id of interlocks) refusals.standing.delete(id)
    refusals.futileWakes = 0
  }

  /** A call that a failing check has cut short is as good as refused. */
  #noteCancelled({ identity }: FinishedCall): void {
    const { agent } = identity as HostCall
    for (const rule of this.#book.rules) {
      const stop = this.#services.observer.drives.news.stopOf(rule.id)
      if (agent && stop?.cause === 'check' && stop.sessions.includes(agent.id)) this.noteRefusal(agent, rule)
    }
  }

  #noteStep({ agent, prompted }: Step): undefined {
    const refusals = refusalsOf.get(agent)
    if (!refusals) return
    if (prompted) return void this.#forget(agent)
    this.#setDue(agent, [])
    for (const rule of this.#resumable(agent)) refusals.standing.get(rule.id)!.seenOpen = this.#isOpen(agent, rule)
  }

  #forget(agent: HostAgent): void {
    this.#setDue(agent, [])
    refusalsOf.delete(agent)
  }

  #isOpen(agent: HostAgent, rule: Rule): boolean {
    return isOpen(this.#services, this.#services.observer.cwdOf(agent), rule)
  }

  #resumable(agent: HostAgent): Rule[] {
    const { host, settings, observer } = this.#services
    const refusals = refusalsOf.get(agent)
    if (!refusals || refusals.wakes >= MAX_WAKES || refusals.futileWakes >= MAX_FUTILE_WAKES) return []
    for (const [id, { at }] of refusals.standing) {
      // A person who stops the device does not want it driven again.
      const stop = observer.drives.news.stopOf(id)
      if (stop?.cause === 'halt' && (stop.at >= at || stop.state !== 'stopped')) refusals.standing.delete(id)
    }
    const rules = this.#book.rules.filter(({ id, resume }) => resume && refusals.standing.has(id))
    if (rules.length === 0 || settings.current.watchOnly) return []
    // A headless DSH exits when the turn ends.
    this.#isHeadless ??= !!host.get('headlessStartup') || describeLaunch(process.argv, host).profile === 'headless'
    return this.#isHeadless ? [] : rules
  }

  /** DSH takes no message while it is telling of an event. */
  #reviewSoon(agent: HostAgent): void {
    if (!refusalsOf.has(agent) || this.#toReview.has(agent)) return
    this.#toReview.add(agent)
    setImmediate(contained('waking an agent', () => void (this.#toReview.delete(agent) && this.#review(agent))))
  }

  #review(agent: HostAgent): void {
    const { observer, link, settings } = this.#services
    const refusals = refusalsOf.get(agent)
    if (!refusals || agent.status === 'running') return
    const rules = this.#resumable(agent).filter(({ id }) => !refusals.standing.get(id)?.seenOpen)
    const opened = observer.steering.mayWake(agent) && rules.find((rule) => this.#isOpen(agent, rule))
    if (!opened) return this.#setDue(agent, [...new Set(rules.flatMap(({ unless }) => unless))])

    refusals.standing.delete(opened.id)
    refusals.wakes++
    refusals.futileWakes++
    this.#setDue(agent, [])
    const { language } = settings.current
    const summary = interlockMessages[language].woken(quoted(opened.id), someNames(opened.unless, language))
    link.report({ type: 'woken', at: Date.now(), session: nameOf(agent.id), rule: opened.id })
    observer.steering.wake(agent, { form: 'notice', text: `[Belfry] ${summary}`, summary })
  }

  #setDue(agent: HostAgent, checks: string[]): void {
    const { link } = this.#services
    if (checks.length > 0) this.#due.set(agent, checks)
    else this.#due.delete(agent)

    if (this.#due.size > 0) this.#stopListening ??= link.onReadings((ids) => this.#noteReadings(ids))
    else this.#stopListening = void this.#stopListening?.()

    const refusals = refusalsOf.get(agent)
    if (!refusals || (refusals.reported ?? '') === checks.join()) return
    refusals.reported = checks.join()
    link.report({
      type: 'wake-due',
      at: Date.now(),
      session: nameOf(agent.id),
      checks: checks.slice(0, MAX_AWAITED_NAMES),
    })
  }

  #noteReadings(ids: string[]): void {
    for (const [agent, checks] of this.#due) if (checks.some((id) => ids.includes(id))) this.#reviewSoon(agent)
  }
}
