import { createHash } from 'node:crypto'
import type { Delivery } from '#shared/api/alerts'
import type { ChannelConfig } from '#shared/config/channels'
import { formatProblem } from '#shared/input/problem'
import type { Problem } from '#shared/input/problem'
import type { CoreContext } from '../kernel/context'
import { lazyUserEnvironment } from '../kernel/user-environment'
import type { ChannelMessage } from './adapters'
import type { SendContext } from './adapters/types'
import { createCourier } from './courier'
import type { Attempt } from './courier'
import { startHeartbeat } from './heartbeat'
import { createListeningBoard } from './listening'
import type { ListeningBoard } from './listening'
import { channelProblems, isFirstOfItsId } from './problems'

export type { Attempt, ChannelMessage }

/** The fields that say where a message ends up, in any kind of channel. */
const ADDRESS_FIELDS = ['kind', 'url', 'server', 'topic', 'chatId', 'threadId', 'deviceKey', 'to']

/** A channel without its secrets. */
export interface ChannelEntry extends Pick<ChannelConfig, 'id' | 'kind' | 'enabled' | 'minSeverity'> {
  /** Stays the same while it leads to the same place, whatever it is called. */
  address: string
  /** Changes with anything that could make a delivery go differently. */
  setup: string
}

/** The ways to reach a person away from this computer. */
export interface Channels {
  list(): ChannelEntry[]
  /** One attempt. Never rejects. */
  send(channel: ChannelConfig, message: ChannelMessage): Promise<Attempt>
  /** For a two-way adapter. */
  sendContext(): Promise<SendContext>
  listening: ListeningBoard
  /** What is known to keep a channel silent. */
  mistakes(): Problem[]
  heartbeat(): Delivery['heartbeat']
  problems(): string[]
  close(): void
}

const digest = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 22)

function entryOf({ id, enabled, minSeverity, ...rest }: ChannelConfig): ChannelEntry {
  const fields: Record<string, unknown> = rest
  const person = rest.kind === 'feishu-app' ? [rest.userId] : []
  const address = digest([...ADDRESS_FIELDS.map((name) => fields[name]), ...person])
  return { id, kind: rest.kind, enabled, minSeverity, address, setup: digest({ ...rest, includeReplies: undefined }) }
}

export function startChannels(context: CoreContext): Channels {
  const { settings, desktop } = context
  const courier = createCourier({ environment: lazyUserEnvironment(), system: desktop?.resolveProxy })
  const heartbeat = startHeartbeat(context, courier)
  let known: { of: unknown; entries: ChannelEntry[]; mistakes: Problem[] } | undefined

  function current() {
    if (known?.of === settings.current) return known
    const entries = settings.current.channels.filter(isFirstOfItsId).map(entryOf)
    return (known = { of: settings.current, entries, mistakes: channelProblems(context) })
  }

  return {
    list: () => current().entries,
    send: (channel, message) => courier.send(channel, message, settings.language),
    sendContext: () => courier.contextFor(settings.language),
    listening: createListeningBoard(context),
    mistakes: () => current().mistakes,
    heartbeat: heartbeat.status,
    problems: () => [...heartbeat.problems(), ...current().mistakes.map(formatProblem)],
    close() {
      heartbeat.close()
      courier.close()
    },
  }
}
