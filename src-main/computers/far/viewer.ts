import { hostname } from 'node:os'
import type { Duplex } from 'node:stream'
import type { Topic } from '#shared/api/methods'
import { messageOf } from '#shared/errors'
import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import type { Subscribe } from '#shared/signal'
import { SECOND } from '#shared/time'
import { VERSION } from '#shared/version'
import { BEAT_MS, MAX_FRAME_BYTES, nearFrameSchemas, RELAY_MARK, RELAY_PROTOCOL } from '#shared/wire/relay'
import type { FarFrame, ListName, NearFrame, Reach, ToldNotice } from '#shared/wire/relay'
import { ACTIONS } from '#shared/wire/relay-rows'
import type { Rows, SharedSummary } from '#shared/wire/relay-rows'
import type { Dispatch } from '../../hub/dispatch'
import type { CoreContext } from '../../kernel/context'
import { decodeFrame, encodeFrame, splitLines } from '../lines'
import { openFeed } from './feed'

const MAX_CALL_BYTES = 8 * 2 ** 20
const MAX_UNREAD_BYTES = 32 * 2 ** 20
const MAX_CALLS_IN_FLIGHT = 256
/** These were meant for the moment. The person has been told that they were not confirmed. */
const PERISHABLE = { methods: ['requests.answer', 'agents.tell'], afterMs: 15 * SECOND }

/** Another computer that shows this one's rows. */
export interface Viewer {
  hub: string
  reach: Reach
}

/** This computer alone. Nothing of a third computer is passed on, so no rows can go round. */
export interface OwnSide {
  read: { [List in ListName]: (language: Language, viewer: string) => Rows[List][] }
  summary(language: Language): SharedSummary
  dispatch: Dispatch
  onChanges: Subscribe<Topic[]>
  told(notices: ToldNotice[], channel: string): void
}

interface Parts extends OwnSide {
  hub: string
  onViewer(viewer: Viewer): void
}

/** Serves one connection, whose right has been proved. */
export function serveViewer(socket: Duplex, { log }: CoreContext, parts: Parts): void {
  const calls = new Map<number, AbortController>()
  const linesOf = splitLines(MAX_CALL_BYTES)
  let viewer: (Viewer & { language: Language }) | undefined
  /** The topics that have been told since the last call. Undefined before the first. */
  let toldTopics: Set<Topic> | undefined
  let beat: NodeJS.Timeout

  function write(line: string) {
    if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy()
    else if (socket.writable) socket.write(line)
  }
  const send = (frame: FarFrame) => write(encodeFrame(frame))

  const reader =
    <List extends ListName>(list: List) =>
    () =>
      parts.read[list](viewer!.language, viewer!.hub)
  const feed = openFeed(
    {
      requests: reader('requests'),
      alerts: reader('alerts'),
      devices: reader('devices'),
      sessions: reader('sessions'),
      checks: reader('checks'),
      summary: () => parts.summary(viewer!.language),
    },
    send,
  )

  /** By the wall clock, so that the beats of many computers wake their reader once between them. */
  function keepBeat() {
    beat = setTimeout(
      () => (send({ type: 'beat', now: Date.now() }), keepBeat()),
      BEAT_MS + 10 - ((Date.now() + 10) % BEAT_MS),
    ).unref()
  }

  async function answer({ id, method, params, language, at }: Extract<NearFrame, { type: 'call' }>) {
    const t = computerMessages[language]
    const cancel = new AbortController()
    const isAction = Object.hasOwn(ACTIONS, method)
    try {
      if (calls.size >= MAX_CALLS_IN_FLIGHT) throw new Error(t.busy(hostname()))
      if (PERISHABLE.methods.includes(method) && Date.now() - at > PERISHABLE.afterMs) throw new Error(t.tooLate)
      calls.set(id, cancel)
      if (!isAction) toldTopics = new Set()
      const result = await parts.dispatch(method, params, { access: 'user', language, signal: cancel.signal })
      const line = encodeFrame({ type: 'reply', id, result })
      if (line.length > MAX_FRAME_BYTES) throw new Error(t.tooLarge)
      // Whoever hears that it is done finds the rows changed.
      if (isAction && socket.writable) feed.catchUp()
      write(line)
    } catch (error) {
      send({ type: 'reply', id, error: messageOf(error) })
    } finally {
      calls.delete(id)
    }
  }

  function take(frame: NearFrame) {
    if (frame.type === 'viewer') {
      viewer = frame
      parts.onViewer({ hub: frame.hub, reach: frame.reach })
      return feed.catchUp()
    }
    if (!viewer) return
    if (frame.type === 'call') void answer(frame)
    else if (frame.type === 'cancel') calls.get(frame.id)?.abort()
    else if (frame.type === 'told') parts.told(frame.notices, frame.channel)
    else if (frame.id === undefined) feed.look(frame.lists)
    else {
      feed.catchUp([...frame.lists, 'summary'])
      send({ type: 'reply', id: frame.id })
    }
  }

  const stopFollowing = parts.onChanges((topics) => {
    if (!viewer) return
    feed.onTopics(topics)
    const untold = topics.filter((topic) => toldTopics && !toldTopics.has(topic) && toldTopics.add(topic))
    if (untold.length > 0) send({ type: 'changed', topics: untold })
  })
  socket.on('data', (chunk: Buffer) => {
    try {
      for (const line of linesOf(chunk)) {
        const frame = decodeFrame(line.toString().trim(), nearFrameSchemas)
        if (frame) take(frame)
      }
    } catch (error) {
      log.write('computers', `A relay was closed: ${messageOf(error)}`)
      socket.destroy()
    }
  })
  socket.once('end', () => socket.destroy())
  socket.once('close', () => {
    stopFollowing()
    feed.close()
    clearTimeout(beat)
    for (const cancel of calls.values()) cancel.abort()
  })

  const hello: FarFrame = {
    type: 'hello',
    ...RELAY_PROTOCOL,
    version: VERSION,
    hostname: hostname(),
    hub: parts.hub,
    now: Date.now(),
  }
  write(`\n${RELAY_MARK}${encodeFrame(hello)}`)
  keepBeat()
}
