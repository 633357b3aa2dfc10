import { randomBytes } from 'node:crypto'
import { connect, isIP } from 'node:net'
import { Duplex, pipeline } from 'node:stream'
import { connect as connectTls, createSecureContext } from 'node:tls'
import { MqttClient } from 'mqtt'
import { codeOf } from '#shared/errors'
import { CONNECT_OPTIONS, hostAndPort } from '../connect'
import { readSetupFile } from '../setup-file'
import { connectionLost, Trouble, unreachable } from '../trouble'
import { limitPackets } from './packet-limit'

export const MAX_PAYLOAD_MEBIBYTES = 2
/** Room for the longest topic, so that a packet which was cut still shows a payload over the limit. */
const MAX_PACKET_BYTES = MAX_PAYLOAD_MEBIBYTES * 2 ** 20 + 2 ** 17
const BAD_LOGIN_CODES = ['4', '5']

/** Equal addresses share a connection. */
export interface BrokerAddress {
  host: string
  port: number
  username: string | undefined
  password: string | undefined
  tls: { caFile?: string; certFile?: string; keyFile?: string; insecure: boolean } | undefined
}

async function readPem(path: string | undefined): Promise<string | undefined> {
  if (!path) return undefined
  const text = await readSetupFile(path)
  if (text === undefined) throw new Trouble('config', (say) => say.unreadableFile(path, 'ENOENT'))
  return text
}

async function openSocket({ host, port, tls }: BrokerAddress) {
  const pems = tls ? [tls.caFile, tls.certFile, tls.keyFile ?? tls.certFile] : []
  const [ca, cert, key] = await Promise.all(pems.map(readPem))
  // Made first, since it throws for a bad key.
  const secureContext = tls && createSecureContext({ ca, cert, key })
  const tcp = connect({ ...CONNECT_OPTIONS, host, port, noDelay: true })
  const secure = { socket: tcp, host, secureContext, servername: isIP(host) ? undefined : host }
  return { tcp, socket: tls ? connectTls({ ...secure, rejectUnauthorized: !tls.insecure }) : tcp }
}

/** Aborting `life` frees the socket at once, and a lost connection aborts it with the cause. */
export async function openClient(address: BrokerAddress, life: AbortController): Promise<MqttClient> {
  const target = hostAndPort(address)
  const { tcp, socket } = await openSocket(address)
  const fail = (error: Error) =>
    life.abort(
      BAD_LOGIN_CODES.includes(codeOf(error) ?? '')
        ? new Trouble('login', (say) => say.brokerRefusedLogin(target))
        : unreachable(target, error),
    )
  const lost = () => life.abort(connectionLost(target))
  // The client does not see a clean close through the wrapper below. One turn later it has read a last refusal.
  socket.on('error', fail).on('close', () => setImmediate(lost))
  const readable = pipeline(socket, limitPackets(MAX_PACKET_BYTES), (error) => error && fail(error))
  const client = new MqttClient(() => Duplex.from({ readable, writable: socket }), {
    // Every broker takes up to 23 letters and digits.
    clientId: `belfry${randomBytes(8).toString('hex')}`,
    username: address.username,
    password: address.password,
    keepalive: 30,
    reconnectPeriod: 0,
    // Otherwise the library makes 65,536 small buffers that it keeps for good.
    writeCache: false,
  })
  client.on('error', fail).on('close', lost)
  let unacknowledged = 0
  client.on('packetsend', ({ cmd }) => cmd === 'publish' && unacknowledged++)
  client.on('packetreceive', ({ cmd }) => cmd === 'puback' && unacknowledged--)
  return new Promise((resolve, reject) => {
    const end = () => {
      reject(life.signal.reason)
      // After a plain close the system goes on sending, and a message would arrive whenever the link came back.
      if (unacknowledged > 0 && !tcp.destroyed) tcp.resetAndDestroy()
      client.end(true)
      socket.destroy()
    }
    life.signal.addEventListener('abort', end)
    if (life.signal.aborted) end()
    client.once('connect', () => resolve(client))
  })
}
