import { resolve } from 'node:path'
import * as z from 'zod/mini'
import { definitionSchema } from '#shared/checks/definition'
import { checkMessages } from '#shared/messages/checks'
import { expandHome } from '#shared/node/paths'
import { canStart } from '#shared/node/subprocess'
import type { Drivers } from '../../checks/run/drivers'
import type { ActionOf, Sender } from './sender'

async function hasProgram({ command: [name = ''], cwd = '.', env }: ActionOf<'command'>, drivers: Drivers) {
  const place = { cwd: resolve(drivers.home, expandHome(cwd)), env: { ...(await drivers.userEnvironment()), ...env } }
  return canStart(expandHome(name), { ...place, searchCwd: true })
}

/** A command or a request is one run of a check of that kind. Neither keeps anything between runs, so they may overlap. */
export function openAsCheck(action: ActionOf<'command' | 'http'>, drivers: Drivers): Sender {
  const definition = z.parse(definitionSchema, { ...action, id: 'stop' })
  const open = () => drivers.open(definition, { key: 'stop', id: 'stop', source: 'user', folder: drivers.home })
  return {
    async prepare(_signal, language) {
      await open()
      if (action.kind === 'command' && !(await hasProgram(action, drivers)))
        throw new Error(checkMessages[language].noProgram(action.command[0] ?? ''))
    },
    async send(sending) {
      const [fault] = (await (await open()).read(sending)).faults ?? []
      if (fault) throw new Error(fault.reason)
    },
  }
}
