import { type Admission, createAdmission } from '../admission'
import { connectionLost, orTimeout } from '../trouble'
import { type Connection, useLink } from './connection'
import { openLink } from './link'
import type { HoldLogins } from './login-holds'
import { nameOf, type Route } from './route'

/** Longer than PAM's pause before it refuses a password. Hanging up sooner would hide the refusal, and repeat it. */
const LONGEST_SILENCE_MS = 6000
const NEW_LOGIN_EVERY_MS = 60_000

export interface Host {
  connect(signal: AbortSignal): Promise<Connection>
  whyNoNewConnection: Admission['whyNot']
  close(): void
}

interface Attempt {
  life: AbortController
  connection: Promise<Connection>
  waiters: number
  /** A caller has stopped waiting. The login goes on for the next one, as long as the host keeps talking. */
  endIfSilent(cause: unknown): void
}

function startAttempt(route: Route, acceptedFile: string, holdLogins: HoldLogins): Attempt {
  const life = new AbortController()
  const startedAt = performance.now()
  let heardAt: number | undefined
  let isReady = false
  const onData = () => void (heardAt = performance.now())
  const connection = holdLogins(route, async () =>
    useLink(await openLink(route, { acceptedFile, life, onData }), nameOf(route), life),
  )
  connection.then(() => (isReady = true)).catch((error: unknown) => life.abort(error))

  const attempt = { life, connection, waiters: 0, endIfSilent }
  function endIfSilent(cause: unknown) {
    if (isReady || life.signal.aborted) return
    const left = (heardAt ?? startedAt) + LONGEST_SILENCE_MS - performance.now()
    if (left <= 0 || (heardAt === undefined && attempt.waiters === 0)) life.abort(cause)
    else setTimeout(endIfSilent, left, cause).unref()
  }
  return attempt
}

/** Keeps one connection, and makes the next when it is needed. */
export function createHost(route: Route, acceptedFile: string, holdLogins: HoldLogins): Host {
  const target = nameOf(route)
  let current: Attempt | undefined
  // A whole login: sshd's penalties and fail2ban count a connection that makes none against its address.
  const admission = createAdmission(target, NEW_LOGIN_EVERY_MS, (life) =>
    holdLogins(route, () => openLink(route, { acceptedFile, life, onData() {} })),
  )
  return {
    whyNoNewConnection: admission.whyNot,
    async connect(signal) {
      if (!current || current.life.signal.aborted) {
        current = startAttempt(route, acceptedFile, holdLogins)
        current.connection.then(admission.noteAdmitted, () => {})
      }
      const attempt = current
      attempt.waiters++
      try {
        return await orTimeout(attempt.connection, signal, (say) => say.noAnswer(target)).finally(
          () => attempt.waiters--,
        )
      } catch (error) {
        attempt.endIfSilent(error)
        throw error
      }
    },
    close() {
      admission.close()
      current?.life.abort(connectionLost(target))
    },
  }
}
