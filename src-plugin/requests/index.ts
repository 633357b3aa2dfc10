import { excerpt } from '#shared/redact'
import type { Dispose } from '#shared/signal'
import { MAX_TEXT_CHARS } from '#shared/wire/fields'
import type { PersonFrame } from '#shared/wire/requests'
import { attempt, contained } from '../contain'
import { EVERY_CALL } from '../host'
import type { HostAgent, HostCall, HostContext, HostEvents, HostQuestion } from '../host'
import type { PluginLink } from '../link'
import type { LiveSettings } from '../services'
import { approvalTerms, describeApproval } from './approvals'
import { trackOpenRequests } from './open-requests'
import { hookQuestionService } from './question-service'
import type { QuestionHook } from './question-service'
import { describeQuestions, questionTerms } from './questions'
import { tell } from './tell'

interface Needs {
  link: Pick<PluginLink, 'report' | 'flush' | 'sendRequestFrame' | 'onRequestFrame'>
  settings: Pick<LiveSettings, 'current'>
  watch: {
    unfinishedCalls(agent: HostAgent, callId?: string): Pick<HostCall, 'name' | 'arguments'>[]
    cwdOf(agent: HostAgent): string
  }
}

/** Lets a person answer and follow up through the app. Open requests outlive a live reload. */
export function createRequests(firstHost: HostContext, { link, settings, watch }: Needs) {
  let host = firstHost
  const requests = trackOpenRequests({ host: () => host, link, settings })
  const beingAsked = new WeakSet<HostQuestion[]>()

  const onApproval: HostEvents['approval/request'] = (approval, askDsh) => {
    const { agent, callId } = approval
    const describe = () => describeApproval(approval, watch.unfinishedCalls(agent, callId), watch.cwdOf(agent))
    return requests.put({ agent, carrier: approval, askDsh, describe, ...approvalTerms })
  }

  const onQuestion: QuestionHook = (request, askDsh) => {
    const { agent, questions } = request
    // A DSH that has both the service and the hook passes one question through each.
    if (!agent || !Array.isArray(questions) || beingAsked.has(questions)) return askDsh()
    beingAsked.add(questions)
    const describe = () =>
      describeQuestions(questions, watch.unfinishedCalls(agent).at(-1)?.name ?? '', watch.cwdOf(agent))
    return requests
      .put({ agent, carrier: request, askDsh, describe, ...questionTerms(questions) })
      .finally(() => beingAsked.delete(questions))
  }

  function carryOut(frame: PersonFrame) {
    if (frame.type === 'answer') return requests.answer(frame.request, frame.reply, frame.via)
    const { session, text, via } = frame
    const result = tell(host, session, text)
    if (result === 'newTurn' || result === 'nextStep') {
      link.report({ type: 'told', at: Date.now(), session, text: excerpt(text, MAX_TEXT_CHARS), via })
    }
    return result
  }

  link.onRequestFrame((frame) => {
    if (frame.type === 'send-requests') return requests.raiseAgain()
    const result = attempt('a message from the person', () => carryOut(frame)) ?? 'refused'
    link.sendRequestFrame({ type: 'replied', id: frame.id, result })
  })

  return {
    attach(context: HostContext): Dispose {
      host = context
      const service = hookQuestionService(context, onQuestion)
      const ensureHooked = contained('hooking questions', service.ensure)
      ensureHooked()
      const stops = [
        context.on('approval/request', onApproval, EVERY_CALL),
        context.on('user-questions/request', onQuestion, EVERY_CALL),
        context.on(
          'agent/status',
          contained('a request', ({ agent, status }) => (status === 'idle' ? requests.cancel(agent) : ensureHooked())),
        ),
        service.unhook,
      ]
      return () => stops.forEach((stop) => stop())
    },
    cancelAll: () => requests.cancel(),
  }
}
