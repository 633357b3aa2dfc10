import { BUILT_IN_RULE, idOf } from '#shared/config/rule-reading'
import { controlModelMessages } from '#shared/messages/control-model'
import { interlockMessages } from '#shared/messages/interlock-model'
import { excerpt } from '#shared/redact'
import { readingOf } from '#shared/rules/check-states'
import type { CheckStates } from '#shared/rules/check-states'
import type { Rule } from '#shared/rules/rule'
import { decide } from '#shared/rules/verdict'
import type { Binding, Findings, Verdict } from '#shared/rules/verdict'
import { reportCaught } from '#shared/signal'
import type { EventOf } from '#shared/wire/events'
import { MAX_TEXT_CHARS } from '#shared/wire/fields'
import { attempt, caughtIn } from '../../contain'
import { admissionOf } from '../../devices/admission'
import type { Admission } from '../../devices/admission'
import { mayHandOver, mayLinger } from '../../devices/hand-over'
import { describeExits } from '../../context/interlock-facts'
import type { HostCall, ToolDecision } from '../../host'
import { secretsOf, summaryOf } from '../../observe/describe-call'
import { nameOf } from '../../observe/sessions'
import { quoted } from '../../quote'
import type { PluginServices } from '../../services'
import { askPerson } from '../approval'
import type { StateLog } from '../state-log'
import { describeCall, DETAIL_CHARS, sentences } from '../wording'
import type { Advice } from './advice'
import { explainCheck, isWorthWaiting } from './interlock'
import type { Grace } from './interlock'
import type { RuleBook } from './rule-book'
import { explainScript } from './script'
import { Trials } from './trials'
import type { Case } from './trials'
import type { Wakes } from './wakes'

const TRYING = 'trying the rules'

type Hit = Pick<EventOf<'rule-hit'>, 'rule' | 'effect' | 'interlock' | 'reason'>

interface Parts {
  book: RuleBook
  grace: Grace
  advice: Advice
  wakes: Wakes
  log: StateLog
}

/**
 * Carries out the rules' verdict in DSH. Questions are put in `beforeCall`, which can wait. Refusals are made in `guard`, which
 * no other plugin can skip or overturn, and which reads the checks after any wait for a person.
 */
export class Gate {
  readonly #services: PluginServices
  readonly #parts: Parts
  readonly #trials: Trials

  constructor(services: PluginServices, parts: Parts) {
    this.#services = services
    this.#parts = parts
    this.#trials = new Trials(services, parts.book)
  }

  get #t() {
    return controlModelMessages[this.#services.settings.current.language]
  }

  beforeCall(call: HostCall, next: () => Promise<ToolDecision>): Promise<ToolDecision> {
    // After a fault the guard tries again, and refuses if it has to.
    const opening = attempt(TRYING, () => this.#trials.open(call))
    const goOn = (found?: Case) => (found ? this.#prepare(call, found, next) : next())
    return opening instanceof Promise ? opening.catch(caughtIn(TRYING)).then(goOn) : goOn(opening)
  }

  guard(call: HostCall): string | undefined {
    try {
      const found = this.#trials.now(call)
      const refusal =
        found && (this.#rule(call, this.#verdict(call, found.findings), found) ?? this.#admit(call, found))
      if (refusal === undefined) this.#trials.noteRunning(call)
      return refusal
    } catch (error) {
      return this.#failClosed(error)
    }
  }

  /** For a call that passed the guard and then waited. It is too late to ask about it, or to follow it for a new device. */
  async afterApproval(call: HostCall): Promise<string | undefined> {
    try {
      const found = await this.#trials.open(call)
      if (!found) return undefined
      const verdict = this.#verdict(call, found.findings)
      if (verdict.denying) return this.#rule(call, verdict, found)
      return (
        this.#refuseUnapproved(call, verdict.asking, found) ??
        this.#refuseUnfollowed(call, found) ??
        this.#admit(call, found)
      )
    } catch (error) {
      return this.#failClosed(error)
    }
  }

  /** Such a call is how a device is stopped, so nothing else of Belfry's may hold it back. */
  isInterlockException(call: HostCall): boolean {
    return this.#trials.isInterlockException(call)
  }

  #failClosed(error: unknown): string | undefined {
    reportCaught('the guard', error)
    const restricted = this.#parts.book.rules.some(({ action }) => action === 'deny' || action === 'ask')
    return restricted ? this.#t.gateBroke : undefined
  }

  #checksFor(call: HostCall): CheckStates {
    return this.#parts.grace.statesIn(this.#trials.plain(call).folder, Date.now())
  }

  #verdict(call: HostCall, findings: Findings): Verdict {
    return decide(findings, this.#checksFor(call))
  }

  #details(call: HostCall, { rule, check, timedOut, sighting }: Binding): string {
    return sentences(
      check !== undefined &&
        explainCheck(
          this.#services.link,
          this.#trials.plain(call).folder,
          check,
          this.#services.settings.current.language,
        ),
      sighting && explainScript(sighting, this.#services.settings.current.language),
      timedOut && this.#t.tooSlow,
      rule.message && excerpt(rule.message, 300),
    )
  }

  async #prepare(call: HostCall, found: Case, next: () => Promise<ToolDecision>): Promise<ToolDecision> {
    if (found.findings.matches.some(({ rule }) => rule.unless.length > 0)) await this.#services.link.settled()
    const decision = await next()
    if (decision?.kind === 'allow' || decision?.kind === 'ask')
      await this.#ask(call, found).catch(caughtIn('asking a person'))
    return decision
  }

  async #ask(call: HostCall, found: Case): Promise<void> {
    const t = this.#t
    const { action, asking, hazard } = this.#verdict(call, found.findings)
    if (action !== 'ask') return

    const summary = summaryOf(call)
    const question = sentences(
      asking && t.askRule(quoted(asking.rule.id), describeCall(call.name, summary)),
      asking && this.#details(call, asking),
      hazard &&
        t.askBuiltIn(
          t.hazard[hazard.kind],
          quoted(hazard.invocation?.source ?? summary, DETAIL_CHARS, secretsOf(call)),
        ),
    )
    found.matter = asking && this.#matterOf(call, asking)
    const answer = await askPerson(this.#services, call, question)
    found.answer = answer
    const rule = asking?.rule.id ?? BUILT_IN_RULE
    if (answer !== 'nobody') {
      this.#record(call, { rule, effect: 'asked', interlock: asking?.check, reason: t[answer] })
    } else if (!asking) this.#record(call, { rule, effect: 'recorded' })
    // The rules and the scripts may have changed during the wait, and the guard cannot read files.
    if (answer === 'approved') await this.#trials.open(call)
  }

  /** A check that recovers and fails again is a new matter. */
  #matterOf(call: HostCall, { rule, check }: Binding): string {
    const readings = this.#services.link.readings(this.#trials.plain(call).folder)
    return JSON.stringify([rule.id, check, check && readingOf(readings, check)?.since])
  }

  #refuseUnapproved(call: HostCall, asking: Binding | undefined, { answer, matter }: Case): string | undefined {
    if (!asking || (answer === 'approved' && matter === this.#matterOf(call, asking))) return undefined
    return this.#refuseAsNew(call, asking.rule.id, asking.check)
  }

  #refuseUnfollowed(call: HostCall, found: Case): string | undefined {
    const rule = this.#admissionOf(call, found)?.interlocks.find((id) => !found.drives?.includes(id))
    return rule === undefined ? undefined : this.#refuseAsNew(call, rule)
  }

  #refuseAsNew(call: HostCall, rule: string, interlock?: string): string {
    const reason = this.#t.appliesNow(quoted(rule))
    this.#record(call, { rule, effect: 'denied', interlock, reason })
    return reason
  }

  #rule(call: HostCall, { denying, asking, advising, lifters }: Verdict, found: Case): string | undefined {
    const t = this.#t
    const { answer } = found
    if (answer === 'rejected') return t.notApproved(quoted(asking?.rule.id ?? BUILT_IN_RULE))
    if (answer === 'unanswered') return t.notAnswered(quoted(asking?.rule.id ?? BUILT_IN_RULE))

    const refusing = denying ?? (answer === 'approved' ? undefined : asking)
    if (refusing) {
      const { rule, check } = refusing
      const headline = (denying ? (check === undefined ? t.denied : t.interlocked) : t.nobodyToAsk)(quoted(rule.id))
      const details = this.#details(call, refusing)
      const reason = denying ? details : sentences(t.unattended, details)
      this.#record(call, { rule: rule.id, effect: 'denied', interlock: check, reason: reason || undefined })
      return sentences(headline, details, rule.unless.length > 0 && this.#waysOn(call, rule), t.dontCircumvent)
    }

    const unapproved = this.#refuseUnapproved(call, asking, found)
    if (unapproved) return unapproved

    for (const { id } of lifters) this.#record(call, { rule: id, effect: 'allowed' })
    for (const binding of advising) {
      const { rule, check } = binding
      this.#record(call, { rule: rule.id, effect: 'advised', interlock: check })
      this.#parts.advice.offer(call.agent?.id, rule.id, () =>
        sentences(
          t.advised(quoted(rule.id), describeCall(call.name, summaryOf(call))),
          this.#details(call, binding) || (rule.strategy === 'retry+timeout' ? t.retryAdvice : t.generalAdvice),
        ),
      )
    }
    return undefined
  }

  #admissionOf(call: HostCall, { findings, answer }: Case): Admission | undefined {
    return admissionOf(findings.matches, this.#checksFor(call), answer === 'approved')
  }

  /** A call that an interlock lets through drives its device, unless that is owed a stop. */
  #admit(call: HostCall, found: Case): string | undefined {
    const { findings, scripts } = found
    const admission = this.#admissionOf(call, found)
    if (!admission) return undefined
    found.drives = admission.interlocks
    const reach = { handsOver: mayHandOver(call, scripts), lingers: mayLinger(call, scripts) }
    const shut = this.#services.observer.drives.admit(call, { ...admission, ...reach })
    if (!shut) return void (call.agent && this.#parts.wakes.notePassage(call.agent, admission.interlocks))
    this.#record(call, { rule: shut.rule, effect: 'denied', reason: shut.refusal })
    const rule = findings.matches.find((match) => match.rule.id === shut.rule)?.rule
    return sentences(shut.refusal, rule && !shut.isFinal && this.#waysOn(call, rule), this.#t.dontCircumvent)
  }

  /** Notes an interlock's refusal, and says what the model can still do. */
  #waysOn(call: HostCall, rule: Rule): string {
    const { settings, link } = this.#services
    const { feedforward, language, enabled } = settings.current
    const t = interlockMessages[language]
    const written = feedforward.find((setting, index) => idOf(setting, index) === rule.id)
    const willWake = call.agent && this.#parts.wakes.noteRefusal(call.agent, rule)
    const mayOpen = isWorthWaiting(link, this.#trials.plain(call).folder, rule)
    return sentences(
      written && describeExits(written, language),
      mayOpen && enabled && t.offerWait,
      mayOpen && willWake && t.offerWake,
    )
  }

  #record(call: HostCall, { rule, effect, interlock, reason }: Hit): void {
    const at = Date.now()
    const session = call.agent && nameOf(call.agent.id)
    const tool = nameOf(call.name)
    const hit = { rule, effect, interlock, tool, summary: summaryOf(call), reason: reason?.slice(0, MAX_TEXT_CHARS) }
    this.#services.link.report({ type: 'rule-hit', at, session, ...hit })
    const blocked = effect === 'denied' || ['rejected', 'unanswered'].includes(this.#trials.answerTo(call) ?? '')
    this.#parts.log.add({ ts: at, event: 'pre-execute', sid: session, tool, feedforward: rule, effect, blocked })
  }
}
