import { setTimeout as delay } from 'node:timers/promises'
import type { Client } from 'ssh2'
import type { CommandOutput } from '#shared/node/subprocess'
import { connectionLost, orTimeout, type Say } from '../trouble'
import { ping } from './keep-alive'
import { passwordExpired } from './login'
import { POSIX_PROBE, quoteWords } from './posix-shell'
import { startSession } from './session'
import { type CommandStream, openStream, quoteForWindows } from './stream'

/** sshd's default MaxSessions. A lower one shows as a refusal, and the command then waits its turn too. */
const MAX_SESSIONS = 10
const SESSION_RETRY_MS = 200
const PING_TIMEOUT_MS = 2000
/** OpenSSH lets such an account in, even by key, and then says this in place of running any command. */
const SAYS_EXPIRED = /Password change required but no TTY/

export interface Connection {
  /** Text is read by the host's shell, and a list is passed word for word. Aborting `signal` kills the command. */
  run(command: string | readonly string[], signal: AbortSignal, encoding?: string): Promise<CommandOutput>
  /** Starts one that goes on. `signal` bounds only its start. */
  open(command: string | readonly string[], signal: AbortSignal): Promise<CommandStream>
  isPosix: boolean
}

/** Runs commands over one link, and aborts `life` if the link turns out to be frozen. */
export async function useLink(client: Client, target: string, life: AbortController): Promise<Connection> {
  const probed = await startSession(client, target, POSIX_PROBE.command, false).ended
  const isPosix = POSIX_PROBE.answer.test(probed?.stdout ?? '')
  if (!isPosix && SAYS_EXPIRED.test(probed?.stderr ?? '')) throw passwordExpired(target)
  const open = new Set<Promise<unknown>>()
  const waiting: (() => void)[] = []
  /** Commands past their deadline that the host has not ended yet. */
  const lingering = new Map<string, Promise<unknown>>()

  function endIfFrozen() {
    if (life.signal.aborted) return
    const timer = setTimeout(() => life.abort(connectionLost(target)), PING_TIMEOUT_MS).unref()
    ping(client, () => clearTimeout(timer))
  }

  async function tryOnce(command: string, signal: AbortSignal, encoding?: string): Promise<CommandOutput | null> {
    life.signal.throwIfAborted()
    const session = startSession(client, target, command, isPosix, encoding)
    const gone = session.ended
      .catch(() => true)
      .then((ran) => {
        open.delete(gone)
        if (lingering.get(command) === gone) lingering.delete(command)
        if (ran) waiting.shift()?.()
      })
    open.add(gone)
    try {
      return await orTimeout(session.ended, signal, (say) => say.commandTimedOut)
    } finally {
      if (open.has(gone)) {
        lingering.set(command, gone)
        session.stop()
        endIfFrozen()
      }
    }
  }

  async function waitForTurn(signal: AbortSignal) {
    let wake = () => {}
    const turn = new Promise<void>((resolve) => waiting.push((wake = resolve)))
    const noSession: Say = (say) => say.noSession(target)
    try {
      // sshd may count a session for a moment after closing it, and then no other close would wake this one.
      await orTimeout(Promise.race([turn, delay(SESSION_RETRY_MS, null, { ref: false })]), signal, noSession)
    } finally {
      if (waiting.includes(wake)) waiting.splice(waiting.indexOf(wake), 1)
    }
  }

  return {
    isPosix,
    async open(words, signal) {
      const command = typeof words === 'string' ? words : (isPosix ? quoteWords : quoteForWindows)(words)
      const opening = openStream(client, target, command, life.signal)
      const stream = await orTimeout(opening, signal, (say) => say.noAnswer(target)).catch((error: unknown) => {
        opening.then(
          (late) => late.close(),
          () => {},
        )
        endIfFrozen()
        throw error
      })
      return { ...stream, close: () => (stream.close(), endIfFrozen()) }
    },
    async run(words, signal, encoding) {
      const command = typeof words === 'string' ? words : quoteWords(words)
      const earlier = lingering.get(command)
      if (earlier) await orTimeout(earlier, signal, (say) => say.stillRunning)
      for (;;) {
        const output = open.size < MAX_SESSIONS ? await tryOnce(command, signal, encoding) : null
        if (output) return output
        await waitForTurn(signal)
      }
    },
  }
}
