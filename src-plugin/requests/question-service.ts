import type { HostAnswers, HostContext, HostQuestions, HostServices } from '../host'

type Service = HostServices['userQuestions']
export type QuestionHook = (request: HostQuestions, next: () => Promise<HostAnswers>) => Promise<HostAnswers>

const ownAsk = (service: Service): Service['ask'] | undefined => Object.getOwnPropertyDescriptor(service, 'ask')?.value
const setAsk = (service: Service, value: Service['ask']) =>
  Object.defineProperty(service, 'ask', { value, configurable: true, writable: true })

/**
 * Gives an older DSH the hook that newer ones have. It takes one answerer only, and wrapping the tool would not do:
 * a plan is approved inside `exit_plan_mode`, after the answer.
 */
export function hookQuestionService(host: HostContext, hook: QuestionHook) {
  let hooked: { service: Service; ask: Service['ask']; earlier: Service['ask'] } | undefined

  function unhook() {
    // Another plugin may have wrapped this one's. That then only passes calls on.
    if (hooked && ownAsk(hooked.service) === hooked.ask) setAsk(hooked.service, hooked.earlier)
    hooked = undefined
  }

  return {
    unhook,
    /** The service may load after the plugin, or be replaced. */
    ensure() {
      const service = host.get('userQuestions')
      if (!service?.registerProvider || (hooked && ownAsk(service) === hooked.ask)) return
      const earlier: Service['ask'] = ownAsk(service) ?? Object.getPrototypeOf(service).ask
      function ask(this: Service, request: HostQuestions) {
        if (hooked?.ask !== ask) return earlier.call(this, request)
        const copy = { ...request }
        return hook(copy, () => earlier.call(this, copy))
      }
      setAsk(service, ask)
      hooked = { service, ask, earlier }
    },
  }
}
