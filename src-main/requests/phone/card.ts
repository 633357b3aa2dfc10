import { randomBytes } from 'node:crypto'
import type { RequestView } from '#shared/api/requests'
import type { Carrier } from '../../channels/two-way/carrier'
import type { Likeness, Sent, Target } from '../../channels/two-way/types'
import type { Choice, Subject } from './choices'
import type { Layout } from './layout-parts'
import { NO_PROGRESS } from './questions'

/** What is kept of a card on disk. The agent can read it, so it holds no button's value. */
export interface SavedCard {
  subject: Subject
  /** The service's id of its message. */
  message?: string
  sentAt: number
  /** The sessions that it says are waiting. Their requests until then each get a card too. */
  waits: string[]
  /** It shows the end of its request. */
  isFinal?: boolean
}

/** One message with buttons, and what they stand for. */
export class Card {
  note: string | undefined
  page = 0
  progress = NO_PROGRESS
  /** As it was last seen, since an ended request is soon forgotten. */
  request: RequestView | undefined
  private choices = new Map<string, Choice>()
  /** Undefined while it is not known what the person has before them. */
  private shown: { sent: Sent; layout: string; reply: Layout['reply'] } | undefined
  private turn: Promise<unknown> = Promise.resolve()

  constructor(readonly saved: SavedCard) {}

  get isCurrent(): boolean {
    return this.shown !== undefined
  }

  get reply(): Layout['reply'] {
    return this.shown?.reply
  }

  /** One thing at a time, so that a press is never judged against a message that is being changed. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.turn.then(work)
    this.turn = done.catch(() => {})
    return done
  }

  has(value: string): boolean {
    return this.choices.has(value)
  }

  /** A value counts once. The message then needs a new one. */
  take(value: string): Choice | undefined {
    const choice = this.choices.get(value)
    if (this.choices.delete(value) && this.shown) this.shown.layout = ''
    return choice
  }

  /** No press or reply counts until it is shown again. */
  void(): void {
    this.choices.clear()
    this.shown = undefined
  }

  async compare(target: Target): Promise<Likeness> {
    return this.shown ? target.compare(this.shown.sent) : 'earlier'
  }

  /**
   * Sends or edits its message, unless it shows this already. Every edit has new values, since it wipes out the trace
   * of any edit by someone else, on which a press may be on its way.
   */
  async show(layout: Layout, carrier: Pick<Carrier, 'send' | 'edit'>): Promise<void> {
    const text = JSON.stringify(layout)
    if (text === this.shown?.layout) return
    this.void()
    const buttons = layout.rows.map((row) =>
      row.map(({ choice, ...button }) => {
        const value = randomBytes(16).toString('base64url')
        this.choices.set(value, choice)
        return { ...button, value }
      }),
    )
    const post = { message: { ...layout.words, alert: {} }, buttons }
    const { message } = this.saved
    try {
      const sent = await (message === undefined ? carrier.send(post) : carrier.edit(message, post))
      this.saved.message = sent.id
      this.shown = { sent, layout: text, reply: layout.reply }
    } catch (error) {
      this.void()
      throw error
    }
  }
}
