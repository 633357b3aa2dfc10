import fc from 'fast-check'
import { expect, it } from 'vitest'
import { decodeFrame, encodeFrame } from './frame'

const whole = fc.bigInt({ min: 0n, max: 2n ** 64n - 1n })
const text = fc.string({ unit: 'grapheme' })
const bytes = fc.uint8Array({ maxLength: 300 }).map((array) => Buffer.from(array))

it('reads back what it wrote', () => {
  const headers = fc.array(fc.tuple(text, text))
  const frame = fc.record({ seqId: whole, logId: whole, service: whole, method: whole, headers, payload: bytes })
  const property = fc.property(frame, (written) => void expect(decodeFrame(encodeFrame(written))).toEqual(written))
  fc.assert(property, { seed: 1, numRuns: 50 })
})

it('takes no frame from bytes that are cut short, and throws on none', () => {
  const frame = { seqId: 1n, logId: 1n, service: 1n, method: 1n, headers: [], payload: Buffer.from('payload') }
  expect(decodeFrame(encodeFrame(frame).subarray(0, -1))).toBeUndefined()
  fc.assert(
    fc.property(bytes, (noise) => void decodeFrame(noise)),
    { seed: 1 },
  )
})
