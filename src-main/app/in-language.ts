import type { ChannelView } from '#shared/api/alerts'
import type { CheckDetail } from '#shared/api/checks'
import type { DeviceView, HaltResult } from '#shared/api/devices'
import type { Moment } from '#shared/api/history'
import type { Caller, Handlers } from '#shared/api/method'
import type { Api, MethodName, Result } from '#shared/api/methods'
import type { Language } from '#shared/messages/define'
import { reword } from '#shared/wording/reword'
import { retell } from '../alerts/describe'

type Say = <Text extends string | null | undefined>(text: Text) => Text
type Wordings = { [Name in MethodName]?: (result: Result<Name>, say: Say, language: Language) => Result<Name> }

const messages = <Item extends { message: string }>(items: Item[], say: Say) =>
  items.map((item) => ({ ...item, message: say(item.message) }))

const withReason = <Item extends { reason: string | null }>(items: Item[], say: Say) =>
  items.map((item) => ({ ...item, reason: say(item.reason) }))

const withError = <Item extends { error: string | null }>(item: Item, say: Say) => ({ ...item, error: say(item.error) })

const withMistakes = <Item extends { mistakes: Record<string, string> }>(item: Item, say: Say) => ({
  ...item,
  mistakes: Object.fromEntries(Object.entries(item.mistakes).map(([field, text]) => [field, say(text)])),
})

function verdict<Check extends Pick<CheckDetail, 'reasons' | 'question'>>(check: Check, say: Say): Check {
  const { reasons, question } = check
  const asked = question && { title: say(question.title), text: say(question.text), action: say(question.action) }
  return { ...check, reasons: reasons.map(say), question: question && { ...question, ...asked } }
}

const stop = <Stop extends { reading?: string; error: string | null }>(item: Stop, say: Say): Stop => ({
  ...withError(item, say),
  reading: say(item.reading),
})

const halts = (results: HaltResult[], say: Say) => results.map((result) => ({ ...result, text: say(result.text) }))

const moments = (all: Moment[], say: Say) =>
  all.map((moment) => (moment.type === 'stop-attempt' ? stop(moment, say) : moment))

function channel({ listening, lastError, ...rest }: ChannelView, say: Say): ChannelView {
  const heard = listening && {
    ...withError(listening, say),
    caution: say(listening.caution),
    limit: say(listening.limit),
    meddling: listening.meddling.map(say),
  }
  return { ...rest, lastError: say(lastError), listening: heard }
}

const sayIn = (language: Language) => ((text) => text && reword(text, language)) as Say

export const wordChecks = (checks: CheckDetail[], language: Language): CheckDetail[] =>
  checks.map((check) => verdict(check, sayIn(language)))

export const wordDevices = (devices: DeviceView[], language: Language): DeviceView[] =>
  devices.map((device) => ({ ...device, lastStop: device.lastStop && stop(device.lastStop, sayIn(language)) }))

/** Where each answer holds words that were written before anyone asked. */
const WORDINGS: Wordings = {
  'app.summary': (summary, say) => ({ ...summary, problems: summary.problems.map(say) }),
  'app.status': (status, say) => ({
    ...status,
    problems: status.problems.map(say),
    checks: status.checks.map((check) => verdict(check, say)),
  }),
  'alerts.delivery': ({ channels, heartbeat, ...rest }, say) => ({
    ...rest,
    channels: channels.map((each) => channel(each, say)),
    heartbeat: heartbeat && withError(heartbeat, say),
  }),
  'alerts.saveChannel': withMistakes,
  'alerts.testChannel': (tests, say) => tests.map((test) => withError(test, say)),
  'alerts.testDraft': (test, say) => withError(withMistakes(test, say), say),
  'checks.list': (checks, _say, language) => wordChecks(checks, language),
  'checks.problems': (found, say) => ({ ...found, problems: messages(found.problems, say) }),
  'checks.save': (saved, say) => ({ ...saved, issues: messages(saved.issues, say) }),
  'checks.trial': (trial, say) => (trial.ok ? verdict(trial, say) : { ...trial, issues: messages(trial.issues, say) }),
  'devices.afterStop': halts,
  'devices.halt': halts,
  'devices.list': (devices, _say, language) => wordDevices(devices, language),
  'devices.tryStop': withError,
  'history.moments': (page, say) => ({ ...page, items: moments(page.items, say) }),
  'history.alerts': (page, _say, language) => ({ ...page, items: page.items.map((alert) => retell(alert, language)) }),
  'history.checks': (frame, say) => ({
    ...frame,
    checks: frame.checks.map((check) => ({ ...check, recent: withReason(check.recent, say) })),
  }),
  'history.timeline': (timeline, say, language) => ({
    ...timeline,
    alerts: timeline.alerts.map((alert) => retell(alert, language)),
    moments: moments(timeline.moments, say),
    checkChanges: withReason(timeline.checkChanges, say),
    failingBefore: withReason(timeline.failingBefore, say),
  }),
  'phone.pair': withMistakes,
  'settings.get': (view, say) => ({ ...view, problems: messages(view.problems, say) }),
  'setup.planImport': (plan, say) => ({ ...plan, notes: plan.notes.map(say) }),
}

/** The same handlers, answering in the language of whoever asks. */
export function inCallersLanguage(handlers: Handlers<Api>): Handlers<Api> {
  const worded = Object.entries(WORDINGS).map(([name, word]) => {
    const handler = async (params: never, caller: Caller) => {
      const say = sayIn(caller.language)
      return word((await handlers[name as MethodName](params, caller)) as never, say, caller.language)
    }
    return [name, handler]
  })
  return { ...handlers, ...Object.fromEntries(worded) }
}
