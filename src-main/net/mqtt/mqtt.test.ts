import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { limitPackets } from './packet-limit'
import { freshness, matchesFilter, type Message, newerOf } from './topics'

const packet = (body: Uint8Array) =>
  Buffer.of(0x30, ...(body.length < 128 ? [body.length] : [(body.length & 127) | 128, body.length >> 7]), ...body)

it('cuts long packets and passes the rest, however the bytes arrive', async () => {
  const bodies = fc.array(fc.uint8Array({ maxLength: 400, size: 'max' }), { maxLength: 6 })
  await fc.assert(
    fc.asyncProperty(bodies, fc.integer({ min: 1, max: 500 }), async (sent, size) => {
      const bytes = Buffer.concat(sent.map(packet))
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      )
      const passed = await buffer(Readable.from(chunks).pipe(limitPackets(200)))
      return passed.equals(Buffer.concat(sent.map((body) => packet(body.subarray(0, 200)))))
    }),
    { seed: 1, numRuns: 60 },
  )
})

it.each([
  ['a/b', 'a/b', true],
  ['a/b', 'a/b/c', false],
  ['a/+', 'a/', true],
  ['a/+', 'a', false],
  ['a/#', 'a', true],
  ['a/+/#', 'a', false],
  ['#', '$SYS/load', false],
  ['$SYS/#', '$SYS/load', true],
])('filter %s and topic %s: %s', (filter, topic, matches) => {
  expect(matchesFilter(filter, topic)).toBe(matches)
})

const message = (text: string, publishedAt?: number): Message => ({
  topic: 't',
  payload: Buffer.from(text),
  publishedAt,
})

it('after a reconnection, keeps the time of a message only if the broker retained that one', () => {
  const heard = { message: message('a', 10), listeningSince: 50 }
  expect(newerOf(heard, message('a')).publishedAt).toBe(10)
  expect(newerOf(heard, message('b'))).toEqual(message('b'))
})

it('calls a topic old only after listening for the whole limit', () => {
  for (const held of [undefined, message('retained'), message('before the gap', 0)]) {
    expect(freshness({ message: held, listeningSince: 100 }, 30, 120)).toBe('unknown')
    expect(freshness({ message: held, listeningSince: 100 }, 30, 131)).toBe('old')
  }
  expect(freshness({ message: message('live', 110), listeningSince: 100 }, 30, 140)).toBe('fresh')
})
