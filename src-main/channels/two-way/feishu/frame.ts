/** A frame of Feishu's long connection, which is a Protocol Buffers message. */
export interface Frame {
  seqId: bigint
  logId: bigint
  service: bigint
  /** 0 for a ping or pong, 1 for an event. */
  method: bigint
  headers: [key: string, value: string][]
  payload: Buffer
}

type Field = [number: number, value: bigint | Buffer]

const [VARINT, BYTES] = [0n, 2n]
const MAX_VARINT_BITS = 70n

function varint(value: bigint): Buffer {
  const bytes = []
  for (; value > 127n; value >>= 7n) bytes.push(Number(value & 127n) | 128)
  return Buffer.from([...bytes, Number(value)])
}

const writeFields = (fields: Field[]): Buffer =>
  Buffer.concat(
    fields.flatMap(([number, value]) =>
      typeof value === 'bigint'
        ? [varint((BigInt(number) << 3n) | VARINT), varint(value)]
        : [varint((BigInt(number) << 3n) | BYTES), varint(BigInt(value.length)), value],
    ),
  )

function readFields(bytes: Buffer): Field[] {
  const fields: Field[] = []
  let at = 0
  function readVarint(): bigint {
    let value = 0n
    for (let shift = 0n; shift < MAX_VARINT_BITS; shift += 7n) {
      const byte = bytes.readUInt8(at++)
      value |= BigInt(byte & 127) << shift
      if (byte < 128) return value
    }
    throw new RangeError('a number is too long')
  }
  while (at < bytes.length) {
    const [tag, value] = [readVarint(), readVarint()]
    const type = tag & 7n
    if (type !== VARINT && (type !== BYTES || value > bytes.length - at)) throw new RangeError('not a field')
    fields.push([Number(tag >> 3n), type === VARINT ? value : bytes.subarray(at, (at += Number(value)))])
  }
  return fields
}

const allBytes = (fields: Field[], wanted: number) =>
  fields.flatMap(([number, value]) => (number === wanted && typeof value !== 'bigint' ? [value] : []))

export const encodeFrame = ({ seqId, logId, service, method, headers, payload }: Frame): Buffer =>
  writeFields([
    ...[seqId, logId, service, method].map((value, index): Field => [index + 1, value]),
    ...headers.map((pair): Field => [5, writeFields(pair.map((text, index) => [index + 1, Buffer.from(text)]))]),
    [8, payload],
  ])

/** Undefined for anything else. */
export function decodeFrame(bytes: Buffer): Frame | undefined {
  try {
    const fields = readFields(bytes)
    const whole = (wanted: number) => {
      const value = fields.find(([number]) => number === wanted)?.[1]
      return typeof value === 'bigint' ? value : 0n
    }
    const headers = allBytes(fields, 5)
      .map(readFields)
      .map((pair): [string, string] => [String(allBytes(pair, 1)), String(allBytes(pair, 2))])
    const [payload = Buffer.alloc(0)] = allBytes(fields, 8)
    return { seqId: whole(1), logId: whole(2), service: whole(3), method: whole(4), headers, payload }
  } catch {
    return undefined
  }
}
