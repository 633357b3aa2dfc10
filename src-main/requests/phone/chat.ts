import { messageOf } from '#shared/errors'
import { expandEnv } from '#shared/input/env'
import { channelMessages } from '#shared/messages/channels'
import { readJsonFile } from '#shared/node/json-file'
import { callGuarded } from '#shared/signal'
import { MINUTE } from '#shared/time'
import type { ChannelMessage } from '../../channels'
import { RivalError } from '../../channels/adapters/errors'
import type { ListeningBoard } from '../../channels/listening'
import type { Switchboard } from '../../channels/two-way/switchboard'
import type { SavedCard } from './card'
import { Deck, isUnanswered } from './deck'
import type { DeckParts } from './deck'
import { createHearing } from './hearing'
import { requestSubject } from './layout-request'
import { openRequestsOf, readSituation } from './situation'

const PROBE_AGAIN_MS = MINUTE

interface Parts extends Omit<DeckParts, 'exposure'> {
  saved: SavedCard[]
  board: ListeningBoard
  switchboard: Switchboard
}

type About = NonNullable<ChannelMessage['about']>

export type Chat = ReturnType<typeof openChat>

/** One two-way channel at work. */
export function openChat({ saved, board, switchboard, ...parts }: Parts) {
  const { context, channel, carrier, call } = parts
  const { settings, paths } = context
  let exposure = carrier.exposure ? channelMessages[settings.language].listening.notProbedYet : null
  let hasTried = false
  let isClosed = false
  let probeAgain: NodeJS.Timeout | undefined

  async function probe(): Promise<string | null> {
    if (!carrier.exposure) return null
    // The file also holds what was set aside for a mistake, and the agent can read that too.
    const file = readJsonFile(paths.config, settings.language)
    const readable = [settings.current, file.kind === 'ok' ? file.value : null]
    const found = await carrier
      .exposure(expandEnv(readable, process.env, settings.language).value)
      .catch((error: unknown) => {
        probeAgain ??= setTimeout(retryProbe, PROBE_AGAIN_MS).unref()
        return channelMessages[settings.language].listening.notProbed(messageOf(error))
      })
    if (!isClosed) board.update(channel.id, { limit: found })
    return (exposure = found)
  }

  const deck = new Deck({ ...parts, exposure: () => exposure }, saved)
  // What was sent while Belfry was closed is heard first, and finds no message that it could act on.
  const sync = () => (hasTried ? deck.sync() : undefined)
  async function catchUp() {
    await probe()
    hasTried = true
    await deck.sync()
  }

  /** One failed probe must not cost an open request its Allow. */
  function retryProbe() {
    probeAgain = undefined
    if (!isClosed && deck.find(isUnanswered)) callGuarded('updating messages', catchUp, undefined)
  }
  const unfollow = settings.onChange(() => hasTried && catchUp())

  const onAltered = () =>
    board.noteMeddling(channel.id, 'altered', channelMessages[settings.language].listening.altered)
  const unsubscribe = switchboard.subscribe({
    carrier,
    ...createHearing({ ...parts, deck, probe, onAltered }),
    ready(caution) {
      board.update(channel.id, { state: 'listening', error: null, permanent: false, caution: caution ?? null })
      callGuarded('updating messages', catchUp, undefined)
    },
    failed(error) {
      if (error instanceof RivalError) board.noteMeddling(channel.id, 'rival', error.message)
      board.update(channel.id, { state: 'failing', error: error.message, permanent: error.permanent })
      if (!hasTried) callGuarded('updating messages', catchUp, undefined)
    },
  })

  /** Leaves out each wait whose request's message already says how it ended. */
  async function newsIn(about: About): Promise<About> {
    const isEndedWait = ({ kind, isOpen }: About[number]) => kind === 'waiting' && !isOpen
    if (about.some(isEndedWait)) await sync()
    const cardOf = (alert: string) =>
      deck.find(({ saved: { subject } }) => subject.kind === 'request' && subject.alert === alert)
    return about.filter((alert) => !(isEndedWait(alert) && cardOf(alert.id)?.saved.isFinal))
  }

  /** Its message may be on its way. */
  function isShown(request: string) {
    const card = deck.ofRequest(request)
    return card?.inTurn(async () => card.isCurrent)
  }

  return {
    gapMs: carrier.gapMs,
    sync,
    /** Tells of alerts, with buttons. False if this message should go without. Rejects if it is not delivered. */
    async tell({ about = [], event, severity, title, lines }: ChannelMessage): Promise<boolean> {
      const words = { event, severity, title, lines }
      // An agent often asks again as soon as it has its answer. That is one new request, and needs no digest.
      const news = await newsIn(about)
      if (about.length > 0 && news.length === 0) return true
      if (event === 'resolved') return false
      const only = news.length === 1 ? news[0] : undefined
      await probe()
      const open = news.filter(({ isOpen }) => isOpen)
      const waits = open.flatMap(({ kind, session }) => (kind === 'waiting' && session) || [])
      const situation = only && (await readSituation(call))
      const requests = situation ? openRequestsOf(situation, waits) : []
      const request = requests.find(({ id }) => !deck.ofRequest(id)) ?? requests[0]
      if (!situation || !request) {
        const [session = null, other] = new Set(open.flatMap(({ session }) => session ?? []))
        const alerts = open.map(({ id }) => id)
        await deck.add({ kind: 'alert', words, alerts, session: other ? null : session }, waits)
      } else if (event === 'reminder' || !(await isShown(request.id))) {
        const subject = { ...requestSubject(request, situation, settings.language), alert: only?.id }
        await deck.add(event === 'reminder' && about.length === 1 ? { ...subject, title } : subject, waits)
      }
      if (waits.length > 0) void deck.sync()
      return true
    },
    close() {
      isClosed = true
      unsubscribe()
      unfollow()
      deck.close()
      board.forget(channel.id)
    },
  }
}
