import * as z from 'zod/mini'
import { definitionSchema } from '#shared/checks/definition'
import type { Drivers } from '../../checks/run/drivers'
import type { ActionOf, Sender } from './sender'

/** A command or a request is one run of a check of that kind. Neither keeps anything between runs, so they may overlap. */
export function openAsCheck(action: ActionOf<'command' | 'http'>, drivers: Drivers): Sender {
  const definition = z.parse(definitionSchema, { ...action, id: 'stop' })
  const open = () => drivers.open(definition, { key: 'stop', id: 'stop', source: 'user', folder: drivers.home })
  return {
    prepare: open,
    async send(sending) {
      const [fault] = (await (await open()).read(sending)).faults ?? []
      if (fault) throw new Error(fault.reason)
    },
  }
}
