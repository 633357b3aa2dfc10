import { stopActionSchema } from '#shared/config/stop-action'
import type { StopAction } from '#shared/config/stop-action'
import { messageOf } from '#shared/errors'
import { formatDuration } from '#shared/format'
import { expandEnv } from '#shared/input/env'
import { parseTyped } from '#shared/input/parse-typed'
import { formatIssue } from '#shared/input/problem'
import type { Language } from '#shared/messages/define'
import { networkMessages } from '#shared/messages/network'
import { hiddenValues } from '../../checks/file/validate'
import { createCapture } from '../../checks/run/capture'
import type { Drivers } from '../../checks/run/drivers'
import { Trouble, untilAborted } from '../../net/trouble'
import type { Sender, Sending } from './sender'

const DEFAULT_TIMEOUT_MS = 10_000
const MAX_REHEARSAL_MS = 5000
const MAX_ERROR_CHARS = 300

type Work = (sender: Sender, signal: AbortSignal) => Promise<unknown>

/** A stop action, with its share in a connection. No method rejects. */
export interface OpenAction {
  /** Loads and connects now, so that a stop has only to be sent. */
  prepare(): void
  /** Does the same and sends nothing. Null when that went well, else as `run`. */
  rehearse(): Promise<string | null>
  /** Null when it succeeded, else why not, with no secret in it. */
  run(how: Pick<Sending, 'signal' | 'apart' | 'askedAt'>): Promise<string | null>
  close(): void
}

async function senderFor(action: StopAction, drivers: Drivers): Promise<Sender> {
  if (action.kind === 'ssh') return (await import('./ssh')).openSsh(action, drivers)
  if (action.kind === 'mqtt') return (await import('./mqtt')).openMqtt(action, drivers)
  return (await import('./as-check')).openAsCheck(action, drivers)
}

export function openAction(written: StopAction, drivers: Drivers, language: () => Language): OpenAction {
  const timeoutMs = written.timeoutMs ?? DEFAULT_TIMEOUT_MS
  let capture = createCapture([])
  let opening: Promise<Sender> | undefined
  let hasGoneUnanswered = false

  async function load(): Promise<Sender> {
    const lacksVariable = expandEnv(written, process.env, 'en').issues.length > 0
    const env = lacksVariable ? await drivers.userEnvironment() : process.env
    const expanded = expandEnv(written, env, language())
    capture = createCapture(hiddenValues(written, expanded.value, env))
    const parsed = parseTyped(stopActionSchema, expanded.value, language())
    if (parsed.ok && expanded.issues.length === 0) return senderFor(parsed.value, drivers)
    throw new Error([...expanded.issues, ...(parsed.ok ? [] : parsed.issues)].map(formatIssue).join('; '))
  }

  function open(): Promise<Sender> {
    if (!opening) (opening = load()).catch(() => (opening = undefined))
    return opening!
  }

  /** Null when `work` succeeded within the time. */
  async function within(ms: number, withdrawn: AbortSignal | undefined, work: Work): Promise<string | null> {
    const controller = new AbortController()
    const { signal } = controller
    const abort = () => controller.abort()
    const deadline = setTimeout(abort, ms)
    const startedAt = performance.now()
    withdrawn?.addEventListener('abort', abort)
    try {
      await untilAborted(work(await untilAborted(open(), signal), signal), signal)
      return null
    } catch (error) {
      hasGoneUnanswered ||= signal.aborted
      if (signal.aborted)
        return networkMessages[language()].timedOutAfter(formatDuration(performance.now() - startedAt, language()))
      return capture.line(error instanceof Trouble ? error.describe(language()) : messageOf(error), MAX_ERROR_CHARS)
    } finally {
      clearTimeout(deadline)
      withdrawn?.removeEventListener('abort', abort)
    }
  }

  return {
    // What fails here fails again in the attempt, which reports it.
    prepare: () =>
      void open()
        .then((sender) =>
          Promise.all([sender.prepare?.(AbortSignal.timeout(timeoutMs), language()), drivers.userEnvironment()]),
        )
        .catch(() => {}),
    rehearse: () =>
      within(Math.min(timeoutMs, MAX_REHEARSAL_MS), undefined, async (sender, signal) =>
        sender.prepare?.(signal, language()),
      ),
    run: (how) =>
      within(timeoutMs, how.signal, (sender, signal) =>
        sender.send({ ...how, apart: how.apart || hasGoneUnanswered, signal, timeoutMs, language: language() }),
      ),
    close: () => void opening?.then((sender) => sender.close?.()).catch(() => {}),
  }
}
