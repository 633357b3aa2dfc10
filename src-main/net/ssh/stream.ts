import type { Readable, Writable } from 'node:stream'
import type { Client } from 'ssh2'
import { connectionLost, Trouble } from '../trouble'

/** A command that goes on, and is talked to. It must end by itself when its input does. */
export interface CommandStream {
  input: Writable
  output: Readable
  errors: Readable
  /** With its exit code, or null if the link or a signal ended it. */
  ended: Promise<number | null>
  close(): void
}

/** For cmd and PowerShell alike, as far as they agree. */
export const quoteForWindows = (words: readonly string[]): string =>
  words.map((word) => (/^[\w.:\\/=-]+$/.test(word) ? word : `"${word}"`)).join(' ')

export function openStream(client: Client, target: string, command: string, life: AbortSignal): Promise<CommandStream> {
  return new Promise((resolve, reject) => {
    if (life.aborted) return reject(connectionLost(target))
    client.exec(command, (error, channel) => {
      const isRefused = error && 'reason' in error && error.reason
      if (error)
        return reject(isRefused ? new Trouble('timeout', (say) => say.noSession(target)) : connectionLost(target))
      const ended = new Promise<number | null>((settle) => {
        channel.on('error', () => settle(null)).on('close', (code?: number | null) => settle(code ?? null))
      })
      function close() {
        channel.resume().end()
        channel.close()
      }
      resolve({ input: channel, output: channel, errors: channel.stderr, ended, close })
    })
  })
}
