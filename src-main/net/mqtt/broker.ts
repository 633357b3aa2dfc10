import { setMaxListeners } from 'node:events'
import type { IPublishPacket, MqttClient } from 'mqtt'
import { createSignal, type Subscribe } from '#shared/signal'
import { type Admission, createAdmission } from '../admission'
import { connectTo, hostAndPort } from '../connect'
import { connectionLost, orTimeout, Trouble, untilAborted } from '../trouble'
import { createPool, type Lease } from '../pool'
import { type BrokerAddress, MAX_PAYLOAD_MEBIBYTES, openClient } from './client'
import { type Heard, matchesFilter, newerOf } from './topics'

/** After a caller's deadline, so that a broker which is only slow stays connected for the others. */
const GRACE_MS = 2000
const NEW_CONNECTION_EVERY_MS = 5000

export interface Topic {
  readonly heard: Heard
  readonly onMessage: Subscribe
  /** Connects and subscribes if need be, and proves that the broker still answers. Gives the round trip in ms. */
  listen(signal: AbortSignal): Promise<number>
  whyNoNewConnection: Admission['whyNot']
  close(): void
}

export interface Publisher {
  connect(signal: AbortSignal): Promise<unknown>
  /** Resolves when the broker has acknowledged it. It is not retained, and never sent again or after `signal` aborts. */
  publish(topic: string, payload: string, signal: AbortSignal): Promise<void>
  close(): void
}

export interface Broker extends Publisher {
  leaseTopic(): Lease<Topic>
  createTopic(filter: string): Topic
  close(): void
}

interface Link {
  life: AbortController
  client: Promise<MqttClient>
  subscriptions: Map<string, Promise<unknown>>
}

function ping(client: MqttClient): Promise<number> {
  const sentAt = performance.now()
  return new Promise((resolve) => {
    client.setMaxListeners(0).on('packetreceive', function answered({ cmd }) {
      if (cmd !== 'pingresp') return
      client.off('packetreceive', answered)
      resolve(performance.now() - sentAt)
    })
    client.sendPing()
  })
}

/** Keeps one connection and the latest message of each topic filter. It reconnects at the next `listen`. */
export function createBroker(address: BrokerAddress): Broker {
  const target = hostAndPort(address)
  const topics = new Map<string, { heard: Heard; notify(): void }>()
  let current: Link | undefined
  // No login: some brokers allow an account one session, and would end the kept one.
  const admission = createAdmission(target, NEW_CONNECTION_EVERY_MS, async ({ signal }) =>
    (await connectTo(address.host, address.port, signal)).destroy(),
  )

  function receive(topic: string, bytes: Buffer, { retain }: IPublishPacket) {
    const payload = bytes.length > MAX_PAYLOAD_MEBIBYTES * 2 ** 20 ? undefined : bytes
    const message = { topic, payload, publishedAt: retain ? undefined : Date.now() }
    for (const [filter, { heard, notify }] of topics) {
      if (!matchesFilter(filter, topic)) continue
      heard.message = newerOf(heard, message)
      notify()
    }
  }

  function connect(): Link {
    const life = new AbortController()
    setMaxListeners(0, life.signal)
    const client = openClient(address, life).then((opened) => opened.on('message', receive))
    client.then(admission.noteAdmitted, (error: unknown) => life.abort(error))
    return { life, client, subscriptions: new Map() }
  }

  const liveLink = () => (current && !current.life.signal.aborted ? current : (current = connect()))

  /** A link that leaves a publisher waiting is ended, with whatever it has not delivered. */
  async function withClient<T>(signal: AbortSignal, work: (client: MqttClient) => T | Promise<T>): Promise<T> {
    signal.throwIfAborted()
    const { client, life } = liveLink()
    const drop = () => life.abort(new Trouble('timeout', (say) => say.noAnswer(target)))
    signal.addEventListener('abort', drop)
    try {
      return await untilAborted(client.then(work), life.signal)
    } finally {
      signal.removeEventListener('abort', drop)
    }
  }

  async function subscribe(link: Link, filter: string, heard: Heard) {
    const client = await link.client
    heard.listeningSince = Date.now()
    // What the broker had retained may have been cleared since.
    if (heard.message?.publishedAt === undefined) delete heard.message
    await client.subscribeAsync(filter).catch(() => {
      link.subscriptions.delete(filter)
      link.life.signal.throwIfAborted()
      throw new Trouble('subscription', (say) => say.brokerRefusedTopic(filter))
    })
  }

  function createTopic(filter: string): Topic {
    const heard: Heard = { listeningSince: Date.now() }
    const messages = createSignal()
    topics.set(filter, { heard, notify: messages.emit })
    return {
      heard,
      onMessage: messages.on,
      whyNoNewConnection: admission.whyNot,
      async listen(signal) {
        const link = liveLink()
        const subscribed = link.subscriptions.get(filter) ?? subscribe(link, filter, heard)
        link.subscriptions.set(filter, subscribed)
        const answered = subscribed.then(async () => ping(await link.client))
        try {
          return await orTimeout(untilAborted(answered, link.life.signal), signal, (say) => say.noAnswer(target))
        } catch (error) {
          const timer = setTimeout(() => link.life.abort(error), GRACE_MS).unref()
          answered.finally(() => clearTimeout(timer)).catch(() => {})
          throw error
        }
      },
      close() {
        topics.delete(filter)
        if (!current?.subscriptions.delete(filter)) return
        current.client.then((client) => client.unsubscribeAsync(filter)).catch(() => {})
      },
    }
  }

  function close() {
    admission.close()
    current?.life.abort(connectionLost(target))
  }

  return {
    leaseTopic: createPool<Topic>(),
    createTopic,
    connect: (signal) => withClient(signal, () => {}),
    publish: (topic, payload, signal) =>
      withClient(signal, async (client) => void (await client.publishAsync(topic, payload, { qos: 1, retain: false }))),
    close,
  }
}
