import { resolve } from 'node:path'
import { expandHome } from '#shared/node/paths'
import type { KindServices } from '../../checks/kind'
import { whyCommandFailed } from '../../checks/output'
import { openSshTarget } from '../../net/ssh'
import type { ActionOf, Sender } from './sender'

export function openSsh(action: ActionOf<'ssh'>, services: KindServices): Sender {
  const destination = { ...action, keyFile: action.keyFile && resolve(services.home, expandHome(action.keyFile)) }
  const shared = openSshTarget(destination, services, { urgent: true })
  return {
    prepare: (signal) => shared.connect(signal),
    async send({ signal, language, apart, askedAt }) {
      const target = apart ? openSshTarget(destination, services, { apart, urgent: true }) : shared
      try {
        const output = await (await target.connect(signal, askedAt)).run(action.command, signal)
        if (output.exitCode !== 0) throw new Error(whyCommandFailed(output, language))
      } finally {
        if (apart) target.close()
      }
    },
    close: shared.close,
  }
}
