import { hostname } from 'node:os'
import type { TwoWayChannel } from '#shared/config/channels'
import { messageOf } from '#shared/errors'
import { phoneMessages } from '#shared/messages/phone'
import { callGuarded } from '#shared/signal'
import { DAY, MINUTE, SECOND } from '#shared/time'
import { DeliveryError } from '../../channels/adapters/errors'
import type { Carrier } from '../../channels/two-way/carrier'
import type { CoreContext } from '../../kernel/context'
import { Card } from './card'
import type { SavedCard } from './card'
import { fitButtons } from './choices'
import type { Subject } from './choices'
import { layOutAlert, layOutSession, layOutStatus } from './layout-others'
import type { Layout, Scene } from './layout-parts'
import { layOutRequest, requestSubject } from './layout-request'
import { openRequestsOf, readSituation } from './situation'
import type { Call, Situation } from './situation'

const MAX_CARDS = 60
/** More are reached through /status. */
const MAX_OPEN_REQUESTS = 20
/** After a start, time for each DSH to connect and raise its requests again. */
const RETURN_WITHIN_MS = MINUTE
const RETRY = { first: 2 * SECOND, most: 5 * MINUTE }

export interface DeckParts {
  context: CoreContext
  channel: TwoWayChannel
  carrier: Carrier
  call: Call
  /** Why the agent may be able to press, as last found. */
  exposure(): string | null
  save(cards: SavedCard[]): void
}

export const isUnanswered = ({ saved }: Card): boolean => saved.subject.kind === 'request' && !saved.isFinal

/** One channel's messages with buttons. Those for requests are kept true; the others change when they are pressed. */
export class Deck {
  private cards: Card[]
  private readonly startedAt: number
  private timer: NodeJS.Timeout | undefined
  private failures = 0
  private isClosed = false

  constructor(
    private readonly parts: DeckParts,
    saved: SavedCard[],
  ) {
    this.cards = saved.map((each) => new Card(each))
    this.startedAt = parts.context.clock.awake()
  }

  find(matches: (card: Card) => boolean): Card | undefined {
    const now = this.parts.context.clock.now()
    return this.cards.findLast((card) => (isUnanswered(card) || now - card.saved.sentAt < DAY) && matches(card))
  }

  ofRequest(id: string): Card | undefined {
    return this.find(({ saved: { subject } }) => subject.kind === 'request' && subject.id === id)
  }

  /** Resolves when the messages on their way have their ids. A reply can overtake the service's word that one was sent. */
  async whenSent(): Promise<void> {
    const sending = this.cards.filter(({ saved }) => saved.message === undefined)
    await Promise.all(sending.map((card) => card.inTurn(async () => {})))
  }

  /** Rejects if the service does not take it. */
  async add(subject: Subject, waits: string[] = []): Promise<void> {
    const card = new Card({ subject, waits, sentAt: this.parts.context.clock.now() })
    this.cards.push(card)
    try {
      await card.inTurn(() => this.show(card))
    } catch (error) {
      this.cards = this.cards.filter((other) => other !== card)
      throw error
    }
    if (this.cards.length > MAX_CARDS) {
      const oldest = this.cards.find((other) => !isUnanswered(other)) ?? this.cards[0]
      this.cards = this.cards.filter((other) => other !== oldest)
    }
    this.save()
  }

  /** Resolves with whether its message is up to date. One for a request is tried again until it is. */
  refresh(card: Card): Promise<boolean> {
    return card.inTurn(async () => {
      // A card whose first sending failed is no longer here.
      if (!this.cards.includes(card)) return false
      const before = JSON.stringify(card.saved)
      try {
        await this.show(card)
        return true
      } catch (error) {
        this.noteFailure(error, card)
        return false
      } finally {
        if (JSON.stringify(card.saved) !== before) this.save()
      }
    })
  }

  /** Brings the requests' messages up to date, and sends those that an alert has promised. Never rejects. */
  async sync(): Promise<void> {
    if (this.isClosed || this.cards.length === 0) return
    const { context, call } = this.parts
    try {
      const situation = await readSituation(call)
      const isOpen = ({ saved: { subject } }: Card) =>
        subject.kind === 'request' && situation.requests.some(({ id, ending }) => id === subject.id && !ending)
      const due = this.cards.filter((card) => isUnanswered(card) || isOpen(card))
      const shown = await Promise.all(due.map((card) => this.refresh(card)))
      for (const { saved } of this.cards.filter(({ saved }) => saved.waits.length > 0)) {
        for (const request of openRequestsOf(situation, saved.waits)) {
          const hasRoom = this.cards.filter(isUnanswered).length < MAX_OPEN_REQUESTS
          if (!hasRoom || request.since > saved.sentAt || this.ofRequest(request.id)) continue
          await this.add(requestSubject(request, situation, context.settings.language))
        }
      }
      if (!shown.includes(false)) this.failures = 0
    } catch (error) {
      this.noteFailure(error)
    }
  }

  close(): void {
    this.isClosed = true
    clearTimeout(this.timer)
  }

  private save() {
    if (!this.isClosed) this.parts.save(this.cards.map(({ saved }) => saved))
  }

  private syncIn(ms: number) {
    if (this.isClosed) return
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      callGuarded('updating messages', () => this.sync(), undefined)
    }, ms).unref()
  }

  private noteFailure(error: unknown, card?: Card) {
    const { context, channel } = this.parts
    const refusal = error instanceof DeliveryError ? error : undefined
    if (refusal) context.log.write('phone', `${channel.id}: a message could not be updated: ${messageOf(error)}`)
    else context.log.caught('updating a message', error)
    // It was deleted, or is too old to edit. An open request gets a new one.
    if (card && refusal?.permanent) {
      if (card.request && !card.request.ending) card.saved.message = undefined
      else this.cards = this.cards.filter((other) => other !== card)
    }
    this.syncIn(Math.max(refusal?.retryAfterMs ?? 0, Math.min(RETRY.first * 2 ** this.failures++, RETRY.most)))
  }

  private async show(card: Card): Promise<void> {
    const { context, carrier, call } = this.parts
    const situation = await readSituation(call)
    const { subject } = card.saved
    if (subject.kind === 'request') {
      const seen = situation.requests.find(({ id }) => id === subject.id)
      const mayReturnForMs = this.startedAt + RETURN_WITHIN_MS - context.clock.awake()
      if (!seen && !card.request && card.saved.message && mayReturnForMs > 0) return this.syncIn(mayReturnForMs)
      card.request = seen ?? (card.request?.ending ? card.request : undefined)
    }
    if (this.isClosed) return
    await card.show(this.layOut(card, situation), carrier)
    if (subject.kind === 'request') card.saved.isFinal = card.request?.ending !== null
  }

  private layOut({ saved: { subject }, request, progress, note, page }: Card, situation: Situation): Layout {
    const { context, channel, carrier } = this.parts
    const { maxButtons, takesText } = carrier
    const { language } = context.settings
    const exposure = this.parts.exposure()
    const scene: Scene = {
      ...situation,
      language,
      computer: hostname(),
      takesText,
      includeReplies: channel.includeReplies === true,
      exposure,
      note: note && `➜ ${note}`,
      fits: (words) => carrier.fits({ ...words, alert: {} }),
    }
    const layout =
      subject.kind === 'request'
        ? layOutRequest(subject, request, progress, scene)
        : subject.kind === 'alert'
          ? layOutAlert(subject, scene)
          : subject.kind === 'session'
            ? layOutSession(subject.id, scene)
            : layOutStatus(scene)
    const room = { maxButtons, isExposed: exposure !== null, page, more: phoneMessages[language].buttons.more }
    return { ...layout, rows: fitButtons(layout.rows, room) }
  }
}
