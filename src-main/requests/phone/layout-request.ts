import type { RequestView } from '#shared/api/requests'
import { labelled } from '#shared/computer-ids'
import { alertMessages } from '#shared/messages/alerts'
import type { Language } from '#shared/messages/define'
import { phoneMessages } from '#shared/messages/phone'
import type { Offer, Subject, Words } from './choices'
import {
  alertButtons,
  deviceButtons,
  isLive,
  mayBeMoving,
  offer,
  present,
  projectOf,
  quoted,
  sessionButtons,
  statusButton,
} from './layout-parts'
import type { Layout, Scene } from './layout-parts'
import type { Progress } from './questions'
import { topSession } from './situation'
import type { Situation } from './situation'

type RequestSubject = Extract<Subject, { kind: 'request' }>

export const requestSubject = (
  { id, kind, folder, computer }: RequestView,
  situation: Situation,
  language: Language,
): RequestSubject => ({
  kind: 'request',
  id,
  title: labelled(alertMessages[language].titles[kind](projectOf(folder, situation)), { computer }),
  alert: situation.alerts.find(({ request }) => request === id)?.id,
})

/** Before the text, so that none of it is lost when that is cut. */
function factsOf(request: RequestView, { language, computer }: Scene): string[] {
  const [t, alerts] = [phoneMessages[language], alertMessages[language]]
  const { sessionTitle, folder, reason, grants, expiresAt, ending } = request
  return present(
    alerts.computer(request.computer ?? computer),
    sessionTitle && alerts.session(sessionTitle),
    t.folder(folder),
    grants && !ending && t.grants(grants),
    expiresAt !== null &&
      !ending &&
      t.refusedAt(new Date(expiresAt).toLocaleTimeString(language, { timeStyle: 'short' })),
    reason && t.reason(reason),
  )
}

const wholeText = ({ kind, tool, text }: RequestView, { language }: Scene) =>
  present(kind === 'approval' && phoneMessages[language].runs(tool), ...quoted(text))

interface Asking {
  hints: string[]
  lines: string[]
  /** Offered only if the person sees all the lines. */
  accepting: Offer[]
  others: Offer[]
}

function approval(request: RequestView, scene: Scene): Asking {
  const { buttons } = phoneMessages[scene.language]
  const allow = offer(buttons.allow, { do: 'allow', request: request.id }, 'primary')
  return {
    hints: [],
    lines: wholeText(request, scene),
    accepting: request.cannotAllow ? [] : [allow],
    others: [offer(buttons.reject, { do: 'reject', request: request.id }, 'danger')],
  }
}

function question({ questions }: RequestView, { answers, ticked }: Progress, scene: Scene): Asking {
  const t = phoneMessages[scene.language]
  const { text = '', options = [], multiple = false } = questions[answers.length] ?? {}
  const mark = (label: string) => (multiple ? (ticked.includes(label) ? '☑ ' : '☐ ') : '')
  const maySkip = questions.length > 1 && (answers.length < questions.length - 1 || answers.length > 0)
  return {
    hints: present(
      multiple && !scene.exposure && t.chooseSeveral,
      scene.takesText ? t.replyToAnswer : options.length === 0 && t.answerElsewhere,
    ),
    lines: present(
      questions.length > 1 && t.question(answers.length + 1, questions.length),
      ...quoted(text),
      ...options.map(({ label, description }, index) => `${index + 1}. ${present(label, description).join(' — ')}`),
    ),
    accepting: options.map(({ label }, index) =>
      offer(`${mark(label)}${index + 1}. ${label}`, { do: multiple ? 'toggle' : 'pick', label }),
    ),
    others: [
      ...(ticked.length ? [offer(t.buttons.done, { do: 'next' }, 'primary')] : []),
      ...(answers.length ? [offer(t.buttons.back, { do: 'back' })] : []),
      ...(maySkip && !ticked.length ? [offer(t.buttons.skip, { do: 'next' })] : []),
    ],
  }
}

/** `request` is undefined for one that nothing is known of any more. */
export function layOutRequest(
  subject: RequestSubject,
  request: RequestView | undefined,
  progress: Progress,
  scene: Scene,
): Layout {
  const t = phoneMessages[scene.language]
  const over = { event: 'resolved', severity: 'info', recovered: false } as const
  if (!request) return { words: { ...over, title: t.noLongerOpen, lines: [subject.title] }, rows: [] }

  const session = topSession(scene, request.session)
  // A late answer to a question must not pass for a new task.
  const followUp = request.kind === 'approval' && isLive(session) ? { session: session.id } : undefined
  if (request.ending) {
    const title = labelled(t.requestOver(projectOf(request.folder, scene), request.ending.text), request)
    const lines = [...factsOf(request, scene), ...quoted(request.text)]
    const recovered = ['allowed', 'answered'].includes(request.ending.outcome)
    return { words: { ...over, recovered, title, lines }, rows: [], reply: followUp }
  }

  const isApproval = request.kind === 'approval'
  const { hints, lines, accepting, others } = isApproval ? approval(request, scene) : question(request, progress, scene)
  const bar = request.cannotAllow ?? (scene.exposure && t.limited(scene.exposure))
  const wordsWith = (why: string | null): Words => ({
    event: 'raised',
    severity: 'warning',
    title: subject.title,
    lines: present(scene.note, why, ...hints, ...factsOf(request, scene), ...lines),
  })
  const isWhole = scene.fits(wordsWith(bar))
  const offered = isWhole ? accepting : []
  return {
    words: wordsWith(isWhole || scene.exposure ? bar : t.tooLong),
    rows: [
      ...(isApproval ? [[...offered, ...others]] : [...offered.map((option) => [option]), others]),
      ...deviceButtons(scene.devices.filter(mayBeMoving), scene),
      // No Acknowledge: beside a command it reads as Allow.
      [...sessionButtons(session, scene), ...alertButtons(present(subject.alert), scene, ['snooze'])],
      statusButton(scene),
    ],
    reply: isApproval ? followUp : 'answer',
  }
}
