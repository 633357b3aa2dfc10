import type { Answer } from '#shared/api/requests'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { phoneMessages } from '#shared/messages/phone'
import type { Via } from '#shared/wire/requests'
import type { Choice } from './choices'
import type { Call } from './situation'

const SNOOZE_MINUTES = 60

export type Action =
  | Extract<Choice, { request: string } | { alerts: string[] } | { session: string } | { do: 'halt' }>
  | { do: 'answer'; request: string; answer: Answer }
  | { do: 'tell'; session: string; text: string }

/** Carries out what the person chose, and resolves with what really happened. Rejects with words fit to show. */
export async function act(action: Action, call: Call, via: Via, language: Language): Promise<string> {
  const t = phoneMessages[language]
  switch (action.do) {
    case 'allow':
    case 'reject':
    case 'answer': {
      const answer = action.do === 'answer' ? action.answer : { kind: action.do }
      return (await call('requests.answer', { id: action.request, answer, via })).ending?.text ?? t.noted
    }
    case 'tell':
      return (await call('agents.tell', { session: action.session, text: action.text, via })).text
    case 'acknowledge':
    case 'snooze': {
      const open = (await call('alerts.open', {})).filter(({ id }) => action.alerts.includes(id))
      for (const { id } of open) {
        if (action.do === 'snooze') await call('alerts.snooze', { id, minutes: SNOOZE_MINUTES })
        else await call('alerts.acknowledge', { id })
      }
      return open.length === 0 ? t.alertOver : action.do === 'snooze' ? t.snoozed : t.acknowledged
    }
    case 'resumeAll':
      for (const id of action.alerts) await call('alerts.resume', { id })
      return cliMessages[language].commanded.resume
    case 'pause':
    case 'resume':
    case 'stop': {
      const { session } = action
      const since = Date.now()
      await call('agents.command', { action: action.do, session })
      const devices = action.do === 'stop' ? await call('devices.afterStop', { session, since }) : []
      return [cliMessages[language].commanded[action.do], ...devices.map(({ text }) => text)].join(' · ')
    }
    case 'halt':
      return (await call('devices.halt', { id: action.device })).map(({ text }) => text).join(' · ') || t.noDevice
  }
}
