import { resolve } from 'node:path'
import type { ComputerConfig } from '#shared/config/computers'
import { expandHome } from '#shared/node/paths'
import { openSshTarget, UnknownHostKey } from '../../net/ssh'
import type { SshServices } from '../../net/ssh'
import { Trouble } from '../../net/trouble'
import { faults } from './fault'
import type { Way } from './way'

/** A command that only names the program would start a second Belfry there. */
const ENDS_WITH_PROGRAM = /(^|[\\/\s"'])(belfry(\.cmd|\.exe)?|cli\.js)["']?\s*$/i

export function relayCommand(command: ComputerConfig['command']): string | string[] {
  if (command === undefined) return 'belfry relay'
  if (!ENDS_WITH_PROGRAM.test([command].flat().at(-1) ?? '')) return command
  return typeof command === 'string' ? `${command} relay` : [...command, 'relay']
}

function explain(error: unknown): never {
  if (!(error instanceof Trouble)) throw error
  const say = error.describe.bind(error)
  if (error.fault.startsWith('hostKey'))
    throw faults.hostKey(say, error instanceof UnknownHostKey ? error.key : undefined)
  throw (error.fault === 'login' ? faults.login : error.fault === 'config' ? faults.setUp : faults.unreachable)(say)
}

/** It shares its connection with the checks that name the same host and login. */
export function sshWay(row: ComputerConfig & { host: string }, services: SshServices): Omit<Way, 'secrets'> {
  const keyFile = row.keyFile && resolve(services.home, expandHome(row.keyFile))
  const target = openSshTarget({ ...row, keyFile }, services)
  return {
    open: (signal, askedAt) =>
      target
        .connect(signal, askedAt)
        .then((connection) => connection.open(relayCommand(row.command), signal))
        .catch(explain),
    async ask(script, signal) {
      const connection = await target.connect(signal).catch(explain)
      return connection.isPosix ? connection.run(script, signal).catch(explain) : undefined
    },
    commandFor: (words) => words,
    acceptKey: target.acceptKey,
    close: target.close,
  }
}
