import type { Client } from 'ssh2'
import { callGuarded } from '#shared/signal'

const QUIET_MS = 15_000
const MAX_UNANSWERED = 3

/** ssh2 has no ping. Cancelling a forwarding that does not exist makes any server answer. */
export const ping = (client: Client, onAnswer: () => void): void => void client.unforwardIn('127.0.0.1', 1, onAnswer)

/**
 * Pings a link only while it is quiet, where ssh2's own keepalive pings a busy one too. Returns what to call when the
 * host has been heard.
 */
export function keepAlive(client: Client, life: AbortSignal, onDead: () => void): () => void {
  let unanswered = 0
  function onQuiet() {
    if (unanswered++ === MAX_UNANSWERED) return onDead()
    timer.refresh()
    ping(client, () => {})
  }
  const timer = setTimeout(callGuarded, QUIET_MS, 'an SSH keepalive', onQuiet, undefined).unref()
  life.addEventListener('abort', () => clearTimeout(timer))
  return () => {
    unanswered = 0
    timer.refresh()
  }
}
