import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { WebSocketServer } from 'ws'
import type { WebSocket } from 'ws'
import type { agentsApi, AgentAction } from '#shared/api/agents'
import type { Handlers } from '#shared/api/method'
import type { PauseCause } from '#shared/budgets'
import { linkMessages } from '#shared/messages/link'
import { createSignal } from '#shared/signal'
import { PROTOCOL_VERSION, VERSION } from '#shared/version'
import type { DeviceNews } from '#shared/wire/device-events'
import type { InstanceInfo } from '#shared/wire/events'
import { MAX_FRAME_BYTES } from '#shared/wire/link-limits'
import type { CoreContext } from '../../kernel/context'
import { Pacer } from '../../kernel/pacer'
import type { RequestNews } from './asker'
import { greet } from './greeting'
import { CONFIRM_SECONDS, servePeer } from './peer'
import type { Peer } from './peer'
import { startRoster } from './roster'
import type { EventSink } from './roster'
import type { CheckSource } from './status-feed'

const MAX_CONNECTIONS = 128
/** Connected or waiting to be declared gone. */
const MAX_INSTANCES = 4096
/** A refused plugin tries again within this time for as long as it runs. */
const MISMATCH_SHOWN_MS = 60_000

export type LinkServer = ReturnType<typeof startLinkServer>

/** The hub's end of the plugins' connections, and the drain of the spools that dead ones left. */
export function startLinkServer(context: CoreContext, activity: EventSink, checks: CheckSource) {
  const server = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES })
  const roster = startRoster(context, activity)
  const inbox = new Pacer('a plugin’s frame')
  const peers = new Map<string, Peer>()
  const mismatches = new Map<'updatePlugin' | 'updateApp', { version: string; expiry: NodeJS.Timeout }>()
  const requestNews = createSignal<RequestNews>()
  const stopAsked = createSignal<string>()
  let devices: DeviceNews[] = []
  const log = (text: string) => context.log.write('plugin', text)
  const t = () => linkMessages[context.settings.language]

  function onOtherVersion(protocol: number, version: string) {
    const advice = protocol < PROTOCOL_VERSION ? 'updatePlugin' : 'updateApp'
    if (!mismatches.has(advice)) log(`A plugin of version ${version} was refused: it speaks protocol ${protocol}`)
    clearTimeout(mismatches.get(advice)?.expiry)
    const expiry = setTimeout(() => mismatches.delete(advice) && context.changed('app'), MISMATCH_SHOWN_MS).unref()
    mismatches.set(advice, { version, expiry })
    context.changed('app')
  }

  function onRequestNews(news: RequestNews) {
    if (news.type !== 'raised' || roster.isProven(news.asker.instance)) requestNews.emit(news)
  }

  function admit(socket: WebSocket, instance: InstanceInfo, answers: boolean) {
    peers.get(instance.id)?.socket.terminate()
    const peer = servePeer(socket, instance, { inbox, take: roster.join(instance), checks, answers, onRequestNews })
    peers.set(instance.id, peer)
    peer.shareDevices(devices)
    log(`The plugin in process ${instance.pid} has connected, with version ${instance.pluginVersion}`)
    const tell = () => (peer.isOld ? (['agents', 'app'] as const) : (['agents'] as const)).forEach(context.changed)
    tell()
    function leave() {
      if (peers.get(instance.id) !== peer) return
      peers.delete(instance.id)
      log(`The plugin in process ${instance.pid} has disconnected`)
      roster.leave(instance.id)
      tell()
    }
    socket.on('close', () => inbox.run(leave))
    return peer.receive
  }

  /** Resolves once DSH has confirmed; rejects with the reason otherwise. */
  async function command(action: AgentAction, session: string, by?: PauseCause) {
    if (action === 'stop') stopAsked.emit(session)
    const peer = peers.get(activity.instanceOf(session) ?? '')
    const result = (await peer?.command(action, session, by)) ?? 'notConnected'
    log(`Asked to ${action} session ${session}${by ? ` (${by})` : ''}: ${result}`)
    if (result !== 'done') throw new Error(result === 'notConfirmed' ? t().notConfirmed(CONFIRM_SECONDS) : t()[result])
    if (action === 'stop' && peer?.isOld) throw new Error(t().stopMayNotHold)
  }

  return {
    /** Takes a WebSocket upgrade whose host, origin and link token the hub has checked. */
    accept(request: IncomingMessage, socket: Duplex, head: Buffer, sign: (challenge: string) => string) {
      if (server.clients.size >= MAX_CONNECTIONS || roster.size() >= MAX_INSTANCES) {
        return void socket.end('HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n\r\n', () => socket.destroy())
      }
      server.handleUpgrade(request, socket, head, (client) =>
        greet(client, { sign, onOtherVersion, admit: (instance, answers) => admit(client, instance, answers) }),
      )
    },
    command,
    onRequestNews: requestNews.on,
    askerOf: (session: string) => peers.get(activity.instanceOf(session) ?? '')?.asker,
    /** With the session that a person wants stopped, before its DSH is asked. */
    onStopAsked: stopAsked.on,
    shareDevices(news: DeviceNews[]) {
      if (JSON.stringify(news) === JSON.stringify(devices)) return
      devices = news
      for (const peer of peers.values()) peer.shareDevices(news)
    },
    drained: roster.drained,
    problems: () => [
      ...new Set([
        ...[...mismatches].map(([advice, { version }]) => t()[advice](version, VERSION)),
        ...([...peers.values()].some(({ isOld }) => isOld) ? [t().oldPlugin] : []),
        ...roster.problems(),
      ]),
    ],
    handlers: {
      'agents.connections': () => [...peers.values()].map(({ instance }) => instance),
      'agents.command': ({ action, session }) => command(action, session),
    } satisfies Handlers<typeof agentsApi>,
    async close() {
      const closing = roster.close()
      // What was not acknowledged is sent again.
      inbox.clear()
      for (const { expiry } of mismatches.values()) clearTimeout(expiry)
      for (const client of server.clients) client.terminate()
      await closing
    },
  }
}
