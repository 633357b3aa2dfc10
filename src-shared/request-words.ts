import type { RequestEnding } from './api/requests'
import type { Language } from './messages/define'
import { requestMessages } from './messages/requests'
import type { Via } from './wire/requests'

const CHANNEL = 'channel:'
const isChannel = (via: Via): via is `channel:${string}` => via.startsWith(CHANNEL)

export function describePlace(via: Via, language: Language): string {
  const { places } = requestMessages[language]
  return isChannel(via) ? places.channel(via.slice(CHANNEL.length)) : places[via]
}

export interface Answered {
  outcome: RequestEnding['outcome']
  via?: Via
  answer?: string
}

/** Who answered a request and how, such as "Allowed from a terminal". */
export function describeEnding({ outcome, via = 'dsh', answer }: Answered, language: Language): string {
  const t = requestMessages[language]
  const ending = t.endings[outcome](describePlace(via, language))
  return answer ? t.withAnswer(ending, answer) : ending
}
