import { controlModelMessages } from '#shared/messages/control-model'
import { controlToolMessages } from '#shared/messages/control-tools'
import { interlockMessages } from '#shared/messages/interlock-model'
import type { Rule } from '#shared/rules/rule'
import type { ControlState } from '#shared/wire/control-events'
import { explainCheck, isCheckOk, isOpen, isWorthWaiting } from '../control/rules/interlock'
import type { SessionLoop } from '../control/session-loop'
import { describeCall, sentences } from '../control/wording'
import type { HostAgent } from '../host'
import { quoted } from '../quote'
import type { PluginServices } from '../services'

function adviseOnInterlock(services: PluginServices, agent: HostAgent, rules: Rule[]) {
  const { link, observer, settings } = services
  const { language, enabled } = settings.current
  const t = interlockMessages[language]
  const cwd = observer.cwdOf(agent)
  const shut = rules.find((rule) => rule.action !== 'advise' && !isOpen(services, cwd, rule))
  if (!shut) return undefined
  const check = shut.unless.find((id) => !isCheckOk(link, cwd, id))
  return sentences(
    t.shut(quoted(shut.id)),
    check === undefined ? observer.drives.news.describe(shut.id) : explainCheck(link, cwd, check, language),
    enabled && isWorthWaiting(link, cwd, shut) ? t.offerWait : controlModelMessages[language].dontCircumvent,
  )
}

/** The first line of a report on a session's state: what the model should do about it. */
export function describeNextStep(
  services: PluginServices,
  agent: HostAgent,
  { state, loop, rules }: { state: ControlState; loop: SessionLoop; rules: Rule[] },
): string {
  const { language } = services.settings.current
  const [t, model] = [controlToolMessages[language], controlModelMessages[language]]
  const failure = loop.episode?.lastFailure
  const isFailing = state.streak > 0 || loop.feedback.gear !== 'fast'
  const onFailure =
    failure && isFailing
      ? sentences(model.advice[failure.fault], t.lastFailure(describeCall(failure.event.tool, failure.event.summary)))
      : undefined
  const onInterlock = adviseOnInterlock(services, agent, rules)
  const isExplained = onInterlock !== undefined && failure?.fault === 'refused'
  const advice = sentences(
    !isExplained && (state.stuck && failure?.fault !== 'refused' ? model.stuckAdvice : onFailure),
    state.gear !== 'fast' && t.callsPerStep(state.valve.limit),
    onInterlock,
  )
  return t.next(advice || t.carryOn)
}
