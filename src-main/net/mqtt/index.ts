import { createPool } from '../pool'
import { Trouble } from '../trouble'
import { type Broker, createBroker, type Publisher, type Topic } from './broker'
import type { BrokerAddress } from './client'
import { isValidFilter } from './topics'

export { brokerAddress } from './address'
export type { Topic } from './broker'
export { MAX_PAYLOAD_MEBIBYTES } from './client'

// One for the whole process: whoever names the same address gets the same connection.
const leaseBroker = createPool<Broker>()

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
