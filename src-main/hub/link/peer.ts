import type { WebSocket } from 'ws'
import type { AgentAction } from '#shared/api/agents'
import type { PauseCause } from '#shared/budgets'
import { messageOf } from '#shared/errors'
import { PendingRequests } from '#shared/pending-requests'
import type { DeviceNews } from '#shared/wire/device-events'
import type { EventBatch, InstanceInfo } from '#shared/wire/events'
import { pluginFrameSchema } from '#shared/wire/link'
import type { CommandRefusal, HubFrame, PluginFrame } from '#shared/wire/link'
import type { PersonFrame } from '#shared/wire/requests'
import type { Pacer } from '../../kernel/pacer'
import type { Asker, Receipt, RequestNews } from './asker'
import { parseBatch, parseFrame } from './frames'
import { startStatusFeed } from './status-feed'
import type { CheckSource } from './status-feed'
import { createThrottle } from './throttle'

export const CONFIRM_SECONDS = 5
export const BAD_FRAME = 4400
const RESEND_MS = 2000
const MAX_CHECK_RUNS = 16
/** A peer that sends requests and does not read the answers. */
const MAX_UNSENT_BYTES = 32 * 2 ** 20

type CommandResult = 'done' | 'notConfirmed' | 'wentAway' | CommandRefusal
const timeout = { ms: CONFIRM_SECONDS * 1000, error: () => new Error('No answer') }

/** Resolves with the number of the instance's last committed event. */
export type Take = (batch: EventBatch) => Promise<number>

interface Parts {
  /** Shared by all peers. A connection's end goes through it too, so that it follows its last frame. */
  inbox: Pacer
  take: Take
  checks: CheckSource
  /** Whether the plugin is new enough to take answers. */
  answers: boolean
  onRequestNews(news: RequestNews): void
}

export type Peer = ReturnType<typeof servePeer>

/** One plugin's connection, from its greeting on. */
export function servePeer(socket: WebSocket, instance: InstanceInfo, parts: Parts) {
  const { inbox, take, checks, answers, onRequestNews } = parts
  const throttle = createThrottle(socket)
  const feed = startStatusFeed(checks, send)
  const commands = new PendingRequests<CommandResult, number>()
  const deliveries = new PendingRequests<Receipt, number>()
  const asker: Asker = { instance: instance.id, deliver }
  let checkRuns = 0
  let acknowledged = 0
  let broken = false
  let resendTimer: NodeJS.Timeout | undefined

  function send(frame: HubFrame, onSent?: () => void) {
    if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate()
    else socket.send(JSON.stringify(frame), onSent)
  }

  function acknowledge(through: number) {
    if (through > acknowledged) send({ type: 'ack', through: (acknowledged = through) })
  }

  /** The link stays up while the history cannot be written, as statuses and commands do not depend on it. */
  function askAgain() {
    resendTimer ??= setTimeout(() => {
      resendTimer = undefined
      send({ type: 'resend' })
    }, RESEND_MS).unref()
  }

  async function runChecks({ id, folder, check }: Extract<PluginFrame, { type: 'run-checks' }>) {
    const error =
      ++checkRuns > MAX_CHECK_RUNS
        ? 'Too many checks are being run'
        : await feed.run(folder, check).then(() => undefined, messageOf)
    checkRuns--
    send({ type: 'checks-ran', id, error })
  }

  async function deliver(frame: PersonFrame): Promise<Receipt> {
    if (!answers) return 'oldPlugin'
    function ask(id: number) {
      send({ ...frame, id })
      return id
    }
    return deliveries.start(ask, { timeout }).catch(() => 'notConfirmed')
  }

  function handle(text: string): Promise<void> | void {
    const frame = parseFrame(pluginFrameSchema, text)
    switch (frame?.type) {
      case 'events':
        return take(parseBatch(frame)).then(acknowledge, askAgain)
      case 'watch':
        // Each folder can cost a read of the disk.
        throttle.count(0, frame.folders.length)
        return feed.watch(frame.folders)
      case 'run-checks':
        return void runChecks(frame)
      case 'done':
        return commands.settle(frame.id, frame.refusal ?? 'done')
      case 'request':
        return frame.request && onRequestNews({ asker, type: 'raised', request: frame.request })
      case 'request-end': {
        const { request: id, outcome, via, answer } = frame
        return onRequestNews({ asker, type: 'ended', id, end: { outcome, via, answer } })
      }
      case 'replied':
        return deliveries.settle(frame.id, frame.result)
      case undefined:
        broken = true
        return socket.close(BAD_FRAME, 'Not a valid frame')
    }
  }

  function onClose() {
    onRequestNews({ asker, type: 'left' })
    for (const id of deliveries.unanswered()) deliveries.settle(id, 'wentAway')
    feed.close()
    clearTimeout(resendTimer)
    for (const id of commands.unanswered()) commands.settle(id, 'wentAway')
  }

  if (answers) send({ type: 'send-requests' })
  socket.on('close', () => inbox.run(onClose))

  return {
    instance,
    socket,
    /** Version 0.1.0, which also lets a stopped agent be woken, and knows no `programs` or `stop`. */
    isOld: !answers,
    shareDevices: (devices: DeviceNews[]) => send({ type: 'devices', devices }),
    asker,
    receive(text: string): void {
      throttle.count(text.length)
      const release = throttle.hold(text.length)
      inbox.run(async () => {
        try {
          if (!broken) await handle(text)
        } finally {
          release()
        }
      })
    },
    command(action: AgentAction, session: string, by?: PauseCause): Promise<CommandResult> {
      function ask(id: number) {
        send({ type: 'command', id, action, session, by })
        return id
      }
      return commands.start(ask, { timeout }).catch(() => 'notConfirmed')
    },
  }
}
