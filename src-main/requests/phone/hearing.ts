import { messageOf } from '#shared/errors'
import { phoneMessages } from '#shared/messages/phone'
import { MINUTE } from '#shared/time'
import { clip } from '../../channels/adapters/text'
import type { Heard, Likeness, Press, Target, Text } from '../../channels/two-way/types'
import { act } from './act'
import type { Action } from './act'
import type { Card } from './card'
import { isHarmless } from './choices'
import type { Choice, Step } from './choices'
import type { Deck, DeckParts } from './deck'
import { NO_PROGRESS, takeStep } from './questions'

const MAX_NOTE_LENGTH = 300
/** Anyone may be able to cause one, and each uses up some of the channel's quota for alerts. */
const REFUSALS_TO_ANYONE = { most: 5, withinMs: 10 * MINUTE }
const STATUS = /^\/?(status|start|状态)(@\w+)?$/i

interface Parts extends Omit<DeckParts, 'exposure' | 'save'> {
  deck: Deck
  /** Finds out afresh why the agent may be able to press. */
  probe(): Promise<string | null>
  onAltered(): void
}

/** What is left to do once a press or a reply has been judged: say something, or carry something out. */
type Verdict = { refusal: string } | { said: string } | { work(): Promise<string> }

/** Decides whether a press or a message counts, carries it out, and says what happened. */
export function createHearing({ context, channel, carrier, call, deck, probe, onAltered }: Parts) {
  const { settings, clock } = context
  const words = () => phoneMessages[settings.language]
  const log = (text: string) => context.log.write('phone', `${channel.id}: ${text}`)
  const cardAt = (target: Target | undefined) => target && deck.find(({ saved }) => saved.message === target.id)
  const ownerOf = (heard: Heard) => (heard.type === 'press' ? deck.find((card) => card.has(heard.value)) : undefined)
  const doing = (action: Action): Verdict => ({
    work: () => act(action, call, `channel:${channel.id}`, settings.language),
  })
  let refusedAt: number[] = []

  function mayRefuseAloud(): boolean {
    const now = clock.awake()
    refusedAt = refusedAt.filter((at) => now - at < REFUSALS_TO_ANYONE.withinMs)
    return refusedAt.length < REFUSALS_TO_ANYONE.most && refusedAt.push(now) > 0
  }

  async function say(text: string) {
    await carrier.say(text).catch((error: unknown) => log(`a confirmation was not delivered: ${messageOf(error)}`))
  }

  function altered(card: Card): Verdict {
    card.void()
    card.note = words().altered
    onAltered()
    return { refusal: words().altered }
  }

  function step(card: Card, taken: Step): Verdict {
    const { request } = card
    if (!request) return { refusal: words().stale }
    const progress = takeStep(card.progress, taken, request.questions)
    const isDone = progress.answers.length === request.questions.length
    card.void()
    Object.assign(card, { note: undefined, progress: isDone ? NO_PROGRESS : progress })
    if (taken.do !== 'toggle') card.page = 0
    const answer = { kind: 'answer', answers: progress.answers } as const
    return isDone ? doing({ do: 'answer', request: request.id, answer }) : { said: words().noted }
  }

  function choose(card: Card, choice: Choice): Verdict {
    switch (choice.do) {
      case 'pick':
      case 'toggle':
      case 'next':
      case 'back':
        return step(card, choice)
      case 'more':
        card.page++
        return { said: '' }
      case 'ping':
        return { work: async () => words().pong }
      case 'show':
        return { work: () => deck.add(choice.subject).then(() => '') }
      default:
        return doing(choice)
    }
  }

  const likenessOf = (card: Card, target: Target): Promise<Likeness | { unchecked: string }> =>
    carrier.attempt(() => card.compare(target)).catch((error: unknown) => ({ unchecked: messageOf(error) }))

  async function judgePress(card: Card, { on, value }: Press): Promise<Verdict> {
    const isLive = card.has(value)
    // One of its values on another message: that is a copy, with labels of somebody else's choosing.
    const likeness = isLive && card.saved.message !== on.id ? 'altered' : await likenessOf(card, on)
    if (likeness === 'altered' || (isLive && likeness === 'earlier')) return altered(card)
    const choice = card.take(value)
    if (!choice) return { refusal: [words().stale, card.request?.ending?.text].filter(Boolean).join(' ') }
    // A stop must work even then, and a test must fail.
    const needsCheck = !isHarmless(choice) || choice.do === 'ping'
    if (typeof likeness === 'object' && needsCheck) return { refusal: words().unchecked(likeness.unchecked) }
    if (isHarmless(choice)) return choose(card, choice)
    // Who can read the topic may have changed since the buttons were sent.
    const exposure = await probe()
    return exposure ? { refusal: words().limited(exposure) } : choose(card, choice)
  }

  async function judgeReply(card: Card, on: Target, text: string): Promise<Verdict> {
    const likeness = await likenessOf(card, on)
    if (likeness === 'altered') return altered(card)
    if (typeof likeness === 'object') return { refusal: words().unchecked(likeness.unchecked) }
    if (likeness === 'earlier') return { refusal: words().staleReply }
    const { reply, request } = card
    if (!reply) return { refusal: request?.ending ? words().staleReply : words().help }
    return reply === 'answer' ? step(card, { do: 'next', custom: text }) : doing({ do: 'tell', ...reply, text })
  }

  async function outcomeOf(verdict: Verdict): Promise<string> {
    const text =
      'work' in verdict ? await verdict.work().catch(messageOf) : 'said' in verdict ? verdict.said : verdict.refusal
    if (!('said' in verdict)) log(`${'work' in verdict ? 'acted' : 'refused'}: ${text}`)
    return text
  }

  async function onPress(press: Press) {
    const card = ownerOf(press) ?? cardAt(press.on)
    const verdict = card ? await card.inTurn(() => judgePress(card, press)) : { refusal: words().stale }
    const isRefused = 'refusal' in verdict
    if (isRefused && press.user === null && !mayRefuseAloud()) return
    const text = await outcomeOf(verdict)
    if (card && 'work' in verdict) Object.assign(card, { note: clip(text, MAX_NOTE_LENGTH), page: 0 })
    const confirming = press.confirm?.(text).then(
      () => true,
      () => false,
    )
    const isShown = card && (await deck.refresh(card))
    // Where the service has no way to confirm, the message itself now says what happened.
    const isConfirmed = (await confirming) ?? (isShown && !isRefused && card.request?.ending?.outcome !== 'gone')
    if (!isConfirmed && text) await say(text)
  }

  async function onText({ on, text, chat, user }: Text) {
    const isCommand = text.startsWith('/')
    if ((isCommand || !on) && STATUS.test(text.trim())) {
      return deck.add({ kind: 'status' }).catch((error: unknown) => log(`no status was sent: ${messageOf(error)}`))
    }
    const isInGroup = chat.length > 0 && chat[0] !== user
    if (!on) return isInGroup && !isCommand ? undefined : say(words().help)
    if (!cardAt(on)) await deck.whenSent()
    const card = cardAt(on)
    if (!card) return say(words().staleReply)
    const said = await outcomeOf(await card.inTurn(() => judgeReply(card, on, text)))
    await deck.refresh(card)
    await say(said)
  }

  const isInChat = ({ chat }: Heard) => chat.length === 0 || chat.includes(carrier.chat ?? '')

  return {
    /** Among channels that share a bot: the one whose message it is, then that of its sender, then that of its chat. */
    bid: (heard: Heard): number =>
      (ownerOf(heard) ?? cardAt(heard.on)) ? 4 : 2 * Number(heard.user === carrier.user) + Number(isInChat(heard)),
    async heard(heard: Heard): Promise<void> {
      if (heard.user === carrier.user) return heard.type === 'press' ? onPress(heard) : onText(heard)
      if (heard.type !== 'press' || !mayRefuseAloud()) return
      log(`refused a press by ${heard.user}, who is not the paired user`)
      await heard.confirm?.(words().notYou).catch(() => {})
    },
  }
}
