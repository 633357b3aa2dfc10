import type { AnswerResult, PersonFrame, RaisedRequest, RequestEnd, TellResult } from '#shared/wire/requests'

/** What became of an answer or a follow-up. */
export type Receipt = AnswerResult | TellResult | 'notConfirmed' | 'wentAway' | 'oldPlugin'

/** One connection of a plugin. A request belongs to the one that raised it. */
export interface Asker {
  instance: string
  deliver(frame: PersonFrame): Promise<Receipt>
}

export type RequestNews = { asker: Asker } & (
  | { type: 'raised'; request: RaisedRequest }
  | { type: 'ended'; id: string; end: RequestEnd }
  | { type: 'left' }
)
