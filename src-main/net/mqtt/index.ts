import { unescape } from 'node:querystring'
import { hostOf } from '../connect'
import { createPool } from '../pool'
import { Trouble } from '../trouble'
import { type Broker, createBroker, type Publisher, type Topic } from './broker'
import type { BrokerAddress } from './client'
import { isValidFilter } from './topics'

export type { Topic } from './broker'
export { MAX_PAYLOAD_MEBIBYTES } from './client'

const USES_TLS: Record<string, boolean> = { 'mqtt:': false, 'tcp:': false, 'mqtts:': true, 'ssl:': true, 'tls:': true }

// One for the whole process: whoever names the same address gets the same connection.
const leaseBroker = createPool<Broker>()

/** What the user says about reaching a broker. */
export interface BrokerLogin {
  url: string
  username?: string | undefined
  password?: string | undefined
  caFile?: string | undefined
  certFile?: string | undefined
  keyFile?: string | undefined
  insecure: boolean
}

export function brokerAddress(login: BrokerLogin, resolvePath: (path: string) => string): BrokerAddress | Trouble {
  const written = login.url.includes('://') ? login.url : `mqtt://${login.url}`
  const url = URL.canParse(written) ? new URL(written) : undefined
  const usesTls = url && USES_TLS[url.protocol]
  if (!url?.hostname || usesTls === undefined) return new Trouble('config', (say) => say.brokerUrl)
  const [caFile, certFile, keyFile] = [login.caFile, login.certFile, login.keyFile].map(
    (path) => path && resolvePath(path),
  )
  if (!usesTls && (caFile || certFile)) return new Trouble('config', (say) => say.brokerNotTls)
  return {
    host: hostOf(url).toLowerCase(),
    port: Number(url.port || (usesTls ? 8883 : 1883)),
    username: login.username ?? (unescape(url.username) || undefined),
    password: login.password ?? (unescape(url.password) || undefined),
    tls: usesTls ? { caFile, certFile, keyFile, insecure: login.insecure } : undefined,
  }
}

/** A share in one topic filter and its broker's connection, which end with the last share. `listen` starts the I/O. */
export function subscribe(address: BrokerAddress, filter: string): Topic {
  if (!isValidFilter(filter)) throw new Trouble('config', (say) => say.topicInvalid)
  const brokerLease = leaseBroker()
  const broker = brokerLease.get(JSON.stringify(address), () => createBroker(address))
  const topicLease = broker.leaseTopic()
  return {
    ...topicLease.get(filter, () => broker.createTopic(filter)),
    close() {
      topicLease.release()
      brokerLease.release()
    },
  }
}

/** A share in the broker's connection, or with `apart` a connection that nobody else uses. */
export function openPublisher(address: BrokerAddress, { apart = false } = {}): Publisher {
  if (apart) return createBroker(address)
  const lease = leaseBroker()
  return { ...lease.get(JSON.stringify(address), () => createBroker(address)), close: lease.release }
}
