import { Transform } from 'node:stream'

const CONTINUES = 0x80
const MAX_HEADER_BYTES = 5

function encodeLength(length: number): number[] {
  return length < CONTINUES
    ? [length]
    : [(length % CONTINUES) | CONTINUES, ...encodeLength(Math.floor(length / CONTINUES))]
}

/**
 * Cuts each MQTT packet to `maxBytes`. MQTT 3.1.1 cannot ask a broker for a limit, and the client would hold up to
 * 256 MB of one message. Cutting, unlike hanging up, leaves the other topics on the connection working.
 */
export function limitPackets(maxBytes: number): Transform {
  let header: number[] = []
  let toPass = 0
  let toDrop = 0
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const kept: Buffer[] = []
      for (let at = 0; at < chunk.length;) {
        if (toPass + toDrop > 0) {
          const passed = Math.min(toPass, chunk.length - at)
          const dropped = Math.min(toDrop, chunk.length - at - passed)
          kept.push(chunk.subarray(at, at + passed))
          toPass -= passed
          toDrop -= dropped
          at += passed + dropped
          continue
        }
        const byte = chunk.readUInt8(at++)
        header.push(byte)
        if (header.length > MAX_HEADER_BYTES) return done(new Error('not an MQTT broker'))
        if (header.length === 1 || byte >= CONTINUES) continue
        const [type = 0, ...digits] = header
        const length = digits.reduceRight((sum, digit) => sum * CONTINUES + (digit % CONTINUES), 0)
        header = []
        toPass = Math.min(length, maxBytes)
        toDrop = length - toPass
        kept.push(Buffer.of(type, ...encodeLength(toPass)))
      }
      done(null, Buffer.concat(kept))
    },
  })
}
