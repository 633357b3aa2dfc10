import type { RequestView } from '#shared/api/requests'
import type { AlertView } from '#shared/api/alerts'
import { isSilenced, requestBehind } from '#shared/asking'
import { budgetMessages } from '#shared/messages/budgets'
import { needsYouMessages } from '#shared/messages/dashboard-requests'
import type { Language } from '#shared/messages/define'
import { trayMessages } from '#shared/messages/tray'
import { keyOf } from '#shared/placed'
import { excerpt } from '#shared/redact'
import type { Toast } from '../kernel/context'
import type { ApiCall } from './api-call'
import type { Matters } from './matters'
import { fitsToast } from './toast-fit'
import type { ToastAbilities } from './toast-fit'

const MAX_LINE_CHARS = 200

export interface ToastButton {
  label: string
  call: ApiCall
  /** It lets the agent do more, so it counts only as a person's deliberate press. */
  grants?: boolean
}

/** A toast as plain data. It is withdrawn once nothing that it is `about` is open. */
export interface ToastPlan extends Pick<Toast, 'title' | 'body' | 'urgent'> {
  click: ApiCall
  buttons: ToastButton[]
  about: string[]
}

const ofAlert = (id: string) => `alert ${id}`
const ofRequest = (id: string) => `request ${id}`
const ofDevice = (id: string) => `device ${id}`

export const openMatters = ({ alerts, requests, devices }: Matters): Set<string> =>
  new Set([
    ...alerts
      .filter((alert) => !isSilenced(alert))
      .map(keyOf)
      .map(ofAlert),
    ...requests
      .filter(({ ending }) => !ending)
      .map(keyOf)
      .map(ofRequest),
    ...devices
      .filter(({ state }) => state !== 'idle' && state !== 'inUse')
      .map(keyOf)
      .map(ofDevice),
  ])

function requestParts(request: RequestView, room: number, language: Language) {
  const t = needsYouMessages[language]
  const { id, kind, tool, text, folder, reason, grants, cannotAllow, computer } = request
  const click: ApiCall = { method: 'app.showWindow', params: { params: { request: keyOf(request) } } }
  const review = { label: t.review, call: click }
  const shortened = (lines: string[]) => lines.map((line) => excerpt(line, MAX_LINE_CHARS)).join('\n')
  if (kind === 'question') return { click, body: shortened([text]), buttons: [review] }

  const lines = [`${tool}: ${text}`, grants && t.grantsMode(grants), folder, reason].flatMap((line) => line || [])
  const answer = (choice: 'allow' | 'reject'): ToastButton => ({
    label: t[choice],
    call: { method: 'requests.answer', params: { id, answer: { kind: choice }, via: 'toast' }, computer },
    grants: choice === 'allow',
  })
  const isWhole = fitsToast(lines.join('\n'), room)
  return {
    click,
    body: isWhole ? lines.join('\n') : shortened(lines),
    buttons: [answer('reject'), isWhole && !cannotAllow ? answer('allow') : review],
  }
}

function alertButtons({ id, computer, paused = [] }: AlertView, language: Language): ToastButton[] {
  const t = trayMessages[language]
  const resume: ToastButton = {
    label: budgetMessages[language].resume(paused.length),
    call: { method: 'alerts.resume', params: { id }, computer },
    grants: true,
  }
  return [
    { label: t.acknowledge, call: { method: 'alerts.acknowledge', params: { id }, computer } },
    paused.length > 0
      ? resume
      : { label: t.snoozeHour, call: { method: 'alerts.snooze', params: { id, minutes: 60 }, computer } },
  ]
}

export function planToast(toast: Toast, matters: Matters, can: ToastAbilities, language: Language): ToastPlan {
  const { title, body, urgent, page, device, alerts: ids = [] } = toast
  const alerts = matters.alerts.filter((alert) => ids.includes(keyOf(alert)))
  const requests = alerts.map((alert) => requestBehind(alert, matters.requests))
  const about = alerts.map((alert, index) =>
    requests[index] ? ofRequest(keyOf(requests[index])) : ofAlert(keyOf(alert)),
  )
  if (device !== undefined) about.push(ofDevice(device))
  const plan: ToastPlan = {
    title,
    body,
    urgent,
    about,
    buttons: [],
    click: { method: 'app.showWindow', params: { page } },
  }
  const [only] = ids.length === 1 ? alerts : []
  if (!only) return plan
  const parts = requests[0] ? requestParts(requests[0], can.lines, language) : { buttons: alertButtons(only, language) }
  return { ...plan, ...parts, buttons: can.buttons && !only.lost ? parts.buttons : [] }
}
