import type { Client, ClientChannel } from 'ssh2'
import { decodeText } from '#shared/node/json-file'
import type { CommandOutput } from '#shared/node/subprocess'
import { connectionLost, Trouble } from '../trouble'
import { afterStart, READ_AND_RUN, scriptFor } from './posix-shell'

const MAX_OUTPUT_MEBIBYTES = 2

export interface Session {
  /** Settles when the host has closed the channel. Null when it had no session to give. */
  ended: Promise<CommandOutput | null>
  stop(): void
}

export function startSession(
  client: Client,
  target: string,
  command: string,
  isPosix: boolean,
  encoding?: string,
): Session {
  let channel: ClientChannel | undefined
  let stopped = false
  function stop() {
    stopped = true
    if (!isPosix) channel?.signal('KILL')
    channel?.end()
  }

  const ended = new Promise<CommandOutput | null>((resolve, reject) => {
    client.exec(isPosix ? READ_AND_RUN : command, (error, opened) => {
      if (error) {
        // Dropbear may close a session before it starts. The command was not sent.
        const neverStarted = isPosix && error.message === 'Unable to exec'
        return neverStarted || ('reason' in error && error.reason) ? resolve(null) : reject(connectionLost(target))
      }
      channel = opened
      const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []]
      let room = MAX_OUTPUT_MEBIBYTES * 2 ** 20
      const keepIn = (chunks: Buffer[]) => (chunk: Buffer) => {
        room -= chunk.length
        if (room >= 0) return void chunks.push(chunk)
        stop()
        opened.close()
      }
      opened.on('data', keepIn(stdout)).stderr.on('data', keepIn(stderr))
      opened.on('error', () => reject(connectionLost(target)))
      opened.on('close', (exitCode?: number | null, signal?: string) => {
        if (room < 0) return reject(new Trouble('tooLarge', (say) => say.outputTooLarge(MAX_OUTPUT_MEBIBYTES)))
        if (exitCode === undefined) return reject(connectionLost(target))
        const text = (chunks: Buffer[]) => decodeText(afterStart(Buffer.concat(chunks)), encoding)
        resolve({ exitCode, signal: signal ?? null, stdout: text(stdout), stderr: text(stderr) })
      })
      // A shell that gets no line at all lingers.
      if (isPosix) opened.write(stopped ? '\n' : scriptFor(command))
      if (stopped) stop()
    })
  })
  return { ended, stop }
}
