import type { CheckDetail } from '#shared/api/checks'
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

/** Where each answer holds words that were written before anyone asked. */
const WORDINGS: Wordings = {
  'app.summary': (summary, say) => ({ ...summary, problems: summary.problems.map(say) }),
  'app.status': (status, say) => ({ ...status, checks: status.checks.map((check) => verdict(check, say)) }),
  'alerts.delivery': ({ channels, heartbeat, ...rest }, say) => ({
    ...rest,
    channels: channels.map((channel) => ({ ...channel, lastError: say(channel.lastError) })),
    heartbeat: heartbeat && withError(heartbeat, say),
  }),
  'alerts.saveChannel': withMistakes,
  'alerts.testChannel': (tests, say) => tests.map((test) => withError(test, say)),
  'alerts.testDraft': (test, say) => withError(withMistakes(test, say), say),
  'checks.list': (checks, say) => checks.map((check) => verdict(check, say)),
  'checks.problems': (found, say) => ({ ...found, problems: messages(found.problems, say) }),
  'checks.save': (saved, say) => ({ ...saved, issues: messages(saved.issues, say) }),
  'checks.trial': (trial, say) => (trial.ok ? verdict(trial, say) : { ...trial, issues: messages(trial.issues, say) }),
  'history.alerts': (page, _say, language) => ({ ...page, items: page.items.map((alert) => retell(alert, language)) }),
  'history.checks': (frame, say) => ({
    ...frame,
    checks: frame.checks.map((check) => ({ ...check, recent: withReason(check.recent, say) })),
  }),
  'history.timeline': (timeline, say, language) => ({
    ...timeline,
    alerts: timeline.alerts.map((alert) => retell(alert, language)),
    checkChanges: withReason(timeline.checkChanges, say),
  }),
  'settings.get': (view, say) => ({ ...view, problems: messages(view.problems, say) }),
  'setup.planImport': (plan, say) => ({ ...plan, notes: plan.notes.map(say) }),
}

/** The same handlers, answering in the language of whoever asks. */
export function inCallersLanguage(handlers: Handlers<Api>): Handlers<Api> {
  const worded = Object.entries(WORDINGS).map(([name, word]) => {
    const handler = async (params: never, caller: Caller) => {
      const say = ((text) => text && reword(text, caller.language)) as Say
      return word((await handlers[name as MethodName](params, caller)) as never, say, caller.language)
    }
    return [name, handler]
  })
  return { ...handlers, ...Object.fromEntries(worded) }
}
