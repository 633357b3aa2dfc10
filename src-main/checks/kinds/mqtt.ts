import type { DefinitionOf } from '#shared/checks/definition'
import { formatDuration } from '#shared/format'
import type { Language } from '#shared/messages/define'
import { deviceMessages } from '#shared/messages/devices'
import { decodeText } from '#shared/node/json-file'
import { brokerAddress, MAX_PAYLOAD_MEBIBYTES, subscribe, type Topic } from '../../net/mqtt'
import { freshness, type Heard } from '../../net/mqtt/topics'
import { Trouble, untilAborted } from '../../net/trouble'
import { type CreateDriver, failure, type Reading } from '../kind'
import { readOutput } from '../output'
import { withAdmission } from './admission'
import { readInTime } from './in-time'

type Definition = DefinitionOf<'mqtt'>

const isSettled = (heard: Heard, { maxAgeSeconds }: Definition): boolean =>
  maxAgeSeconds === undefined
    ? heard.message !== undefined
    : freshness(heard, maxAgeSeconds * 1000, Date.now()) !== 'unknown'

/** Right after subscribing there may be nothing to judge yet, and `belfry check` has only this one run. */
async function waitUntilSettled(topic: Topic, definition: Definition, signal: AbortSignal): Promise<void> {
  if (isSettled(topic.heard, definition)) return
  let settle = () => {}
  const settled = new Promise<void>((resolve) => (settle = resolve))
  const look = () => isSettled(topic.heard, definition) && settle()
  const [stop, timer] = [topic.onMessage(look), setInterval(look, 250)]
  await untilAborted(settled, signal).catch(() => {})
  stop()
  clearInterval(timer)
}

async function readMessage(heard: Heard, definition: Definition, language: Language): Promise<Reading> {
  const say = deviceMessages[language]
  const { topic, maxAgeSeconds, encoding } = definition
  const [{ message, listeningSince }, now] = [heard, Date.now()]
  const age = maxAgeSeconds === undefined ? undefined : freshness(heard, maxAgeSeconds * 1000, now)
  const secondsSince = (time: number) => Math.round((now - time) / 100) / 10
  const silence = say.noMessage(topic, formatDuration(secondsSince(listeningSince) * 1000, language))
  if (!message) return age === 'old' ? failure('maxAge', silence) : { unavailable: { '': silence } }
  if (!message.payload) return failure('tooLarge', say.messageTooLarge(MAX_PAYLOAD_MEBIBYTES))

  const ageSeconds = message.publishedAt === undefined ? null : secondsSince(message.publishedAt)
  const own = { _topic: message.topic, _ageSeconds: ageSeconds }
  const reading = await readOutput(decodeText(message.payload, encoding), definition, language, own)
  const faults = [...(reading.faults ?? [])]
  if (age === 'old') {
    faults.push({
      id: 'maxAge',
      reason: ageSeconds === null ? silence : say.messageOld(ageSeconds, maxAgeSeconds ?? 0),
    })
  }
  return {
    ...reading,
    faults,
    ...(age === 'unknown' && { unavailable: { _ageSeconds: ageSeconds === null ? say.ageUnknown(topic) : silence } }),
  }
}

export const createDriver: CreateDriver<'mqtt'> = () => ({
  open(definition, { resolvePath }) {
    const address = brokerAddress(definition, resolvePath)
    let topic: Topic | undefined
    let waitedFor: number | undefined
    return {
      host: address instanceof Trouble ? undefined : address.host,
      read: (run) =>
        readInTime(run, async (signal) => {
          if (address instanceof Trouble) throw address
          topic ??= subscribe(address, definition.topic)
          const latencyMs = await topic.listen(signal)
          if (waitedFor !== topic.heard.listeningSince) await waitUntilSettled(topic, definition, signal)
          waitedFor = topic.heard.listeningSince
          const reading = { ...(await readMessage(topic.heard, definition, run.language)), latencyMs, sensors: [''] }
          return withAdmission(reading, await topic.whyNoNewConnection(signal), run.language)
        }),
      close: () => topic?.close(),
    }
  },
})
