import { resolve } from 'node:path'
import { expandHome } from '#shared/node/paths'
import type { Dispose } from '#shared/signal'
import { MAX_TEXT_CHARS } from '#shared/wire/fields'
import { attempt, contained, ignore } from '../contain'
import { EVERY_CALL } from '../host'
import type { HostAgent, HostCall } from '../host'
import type { StartPart, StepMessage } from '../services'
import { cyberneticsTools } from '../tools/cybernetics'
import { ControlLoop } from './control-loop'
import { Advice } from './rules/advice'
import { Gate } from './rules/gate'
import { Grace } from './rules/interlock'
import { RuleBook } from './rules/rule-book'
import { Wakes } from './rules/wakes'
import { StateLog } from './state-log'

const GRACE_LOOK_MS = 250

export const startControl: StartPart = (services) => {
  const { host, paths, settings, link, observer } = services
  const log = new StateLog(() => resolve(paths.home, expandHome(settings.current.stateLog ?? paths.stateLog)))
  const book = new RuleBook(services)
  const grace = new Grace(link)
  const advice = new Advice()
  const wakes = new Wakes(services, book)
  const gate = new Gate(services, { book, grace, advice, wakes, log })
  const agents = new Map<string, HostAgent>()
  let control: ControlLoop | undefined
  let tools: { key: string; withdraw: Dispose[] } = { key: '', withdraw: [] }
  let graceTimer: NodeJS.Timeout | undefined

  function switchLoop(enabled: boolean) {
    if (enabled && !control) {
      control = new ControlLoop(services, log)
      for (const agent of agents.values()) control.attach(agent)
    } else if (!enabled && control) {
      control.withdrawVerdicts()
      control.detachAll()
      control = undefined
    }
  }

  /** Only when they change: a new list of tools costs the model its prompt cache. */
  function offerTools(loop: ControlLoop | undefined) {
    const key = loop ? settings.current.language : ''
    if (key === tools.key) return
    for (const withdraw of tools.withdraw) withdraw()
    const offered = loop ? cyberneticsTools({ services, control: loop, book, log }) : []
    tools = { key, withdraw: offered.map((tool) => observer.offerTool(tool)) }
  }

  function watchGrace() {
    clearInterval(graceTimer)
    const checks = book.rules.flatMap((rule) => (rule.graceMs > 0 ? rule.unless : []))
    if (checks.length === 0) return
    const look = () => grace.look(new Set([...agents.values()].map(observer.cwdOf)), checks, Date.now())
    graceTimer = setInterval(contained('timing a grace period', look), GRACE_LOOK_MS).unref()
  }

  function applySettings() {
    const { watchOnly, control: parameters } = settings.current
    book.load()
    watchGrace()
    switchLoop(parameters.enabled)
    offerTools(watchOnly ? undefined : control)
  }

  function noticeFor(agent: HostAgent): StepMessage | undefined {
    const notices = [...(control?.beginStep(agent) ?? []), ...advice.take(agent.id)]
    if (notices.length === 0 || settings.current.watchOnly) return undefined
    for (const text of notices) {
      link.report({ type: 'notice', at: Date.now(), session: agent.id, text: text.slice(0, MAX_TEXT_CHARS) })
    }
    return { form: 'notice', text: notices.map((text) => `[Belfry] ${text}`).join('\n'), summary: notices[0] }
  }

  /** A code-mode program is one call, however many it makes. */
  const throttle = (call: HostCall) =>
    call.agent && !call.parent
      ? control?.admit(call.agent.id, call.name, call, () => gate.isInterlockException(call))
      : undefined

  // The rules are hooked in first, so that no fault further down can leave a call unguarded.
  const subscriptions = [
    host.on('tools/pre-execute', (call, next) => gate.beforeCall(call, next), EVERY_CALL),
    host.tools.guard((call) => attempt('the valve', () => throttle(call)) ?? gate.guard(call)),
    observer.afterApproval((call) => gate.afterApproval(call)),
  ]
  applySettings()
  subscriptions.push(
    settings.onChange(applySettings),
    wakes.start(),
    link.beforeFlush(() => control?.reportChanged()),
    observer.onCall((finished) => control?.observe(finished)),
    observer.onTurnStart((session) => control?.beginTurn(session)),
    observer.onCompaction((session) => advice.forget(session)),
    observer.onAgent((agent) => {
      agents.set(agent.id, agent)
      control?.attach(agent)
    }),
    observer.onSessionEnd((session) => {
      agents.delete(session)
      advice.forget(session)
      control?.detach(session)
    }),
    observer.beforeStep(({ agent }) => {
      const recovery = control?.loopOf(agent.id).recovery
      return recovery ? recovery.then(() => noticeFor(agent)) : noticeFor(agent)
    }),
  )
  if (control) {
    const { control: parameters } = settings.current
    log.add({
      ts: Date.now(),
      event: 'boot',
      plugin: 'belfry',
      feedforwardRules: book.rules.length,
      control: parameters,
    })
  }

  return () => {
    for (const stop of [...subscriptions, ...tools.withdraw]) stop()
    clearInterval(graceTimer)
    control?.detachAll()
    return Promise.all([log.flush(), settings.saved()]).then(ignore)
  }
}
