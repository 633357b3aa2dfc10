import { once } from 'node:events'
import { homedir } from 'node:os'
import { win32 } from 'node:path'
import { computerMessages } from '#shared/messages/computers'
import { expandHome } from '#shared/node/paths'
import { killTree } from '#shared/node/process-tree'
import { runProcess, startProgram } from '#shared/node/subprocess'
import { faults } from './fault'
import type { Way } from './way'

/** A program on this computer that leads to the relay, as `wsl belfry relay` does. */
export function localWay([name = '', ...args]: string[], env: NodeJS.ProcessEnv): Omit<Way, 'secrets'> {
  const program = expandHome(name)
  // Never a folder that an agent can write to.
  const options = { env, cwd: homedir() }
  const isWsl = /^wsl(\.exe)?$/i.test(win32.basename(program))
  /** What comes before `belfry relay`, and so runs any command there. */
  const lead = args.at(-2) === 'belfry' ? [program, ...args.slice(0, -2)] : undefined
  // Without --exec, wsl hands its arguments to a shell.
  const exact =
    lead && isWsl && !lead.some((word) => ['-e', '--exec'].includes(word))
      ? [...lead.filter((word) => word !== '--'), '--exec']
      : lead

  return {
    async open() {
      const cannotStart = () => faults.setUp((language) => computerMessages[language].troubles.noProgram(name))
      const child = await startProgram([program, ...args], options, 'pipe').catch(() => undefined)
      if (!child) throw cannotStart()
      const ended = new Promise<number | null>((resolve) => child.on('error', () => {}).once('close', resolve))
      if (child.pid === undefined) await once(child, 'spawn').catch(() => Promise.reject(cannotStart()))
      function close() {
        if (child?.exitCode === null && child.signalCode === null) void killTree(child)
        for (const stream of child?.stdio ?? []) stream?.destroy()
      }
      return { input: child.stdin!, output: child.stdout!, errors: child.stderr!, ended, close }
    },
    ask: async (script, signal) => exact && runProcess([...exact, 'sh', '-c', script], { ...options, signal }),
    commandFor: (words) => [...(lead ?? []), ...words],
    close() {},
  }
}
