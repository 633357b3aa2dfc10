import { resolve } from 'node:path'
import { expandHome } from '#shared/node/paths'
import type { KindServices } from '../../checks/kind'
import { brokerAddress, openPublisher } from '../../net/mqtt'
import { Trouble } from '../../net/trouble'
import type { ActionOf, Sender } from './sender'

export function openMqtt(action: ActionOf<'mqtt'>, { home }: KindServices): Sender {
  const address = brokerAddress(action, (path) => resolve(home, expandHome(path)))
  if (address instanceof Trouble) throw address
  const shared = openPublisher(address)
  return {
    prepare: shared.connect,
    async send({ signal, apart }) {
      const publisher = apart ? openPublisher(address, { apart }) : shared
      try {
        await publisher.publish(action.topic, action.payload, signal)
      } finally {
        if (apart) publisher.close()
      }
    },
    close: shared.close,
  }
}
