import { statSync } from 'node:fs'
import { Trouble } from '../trouble'
import { LoginRefused } from './login'
import type { Route } from './route'

/** pam_faillock locks an account, by default, at three wrong passwords in 15 minutes. */
const PASSWORD_WAITS_MINUTES = [2, 15, 60]
const KEY_WAITS_MINUTES = [1, 2, 5]

export interface HoldLogins {
  <T>(route: Route, connect: () => Promise<T>): Promise<T>
  /** Allows one more try, unless one has been refused since `askedAt`: a press that runs many checks is one try. */
  lift(route: Route, askedAt: number): void
  /** Allows one more try if only keys were refused, which locks no account. */
  liftForKeys(route: Route): void
}

interface Hold {
  refusals: number
  at: number
  until: number
  keyTimes: string
  trouble: LoginHeld
}

/** A refused login, with how long the next must wait. */
export class LoginHeld extends Trouble {
  readonly refusal: LoginRefused

  constructor(refusal: LoginRefused, minutes: number) {
    super('login', (say, language) => say.retryHeld(refusal.describe(language), minutes))
    this.refusal = refusal
  }
}

const keyFileTimes = ({ keyFiles, via }: Route): string =>
  keyFiles.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join() + (via ? keyFileTimes(via) : '')

/** After a refused login, repeats the refusal for a while instead of trying the same credentials again. */
export function createLoginHolds(now = Date.now): HoldLogins {
  const holds = new Map<string, Hold>()
  function lift(route: Route, askedAt: number) {
    const hold = holds.get(JSON.stringify(route))
    if (hold && hold.at <= askedAt) hold.until = 0
  }

  function liftForKeys(route: Route) {
    const hold = holds.get(JSON.stringify(route))
    if (hold && !hold.trouble.refusal.sentPassword) hold.until = 0
  }

  async function attempt<T>(route: Route, connect: () => Promise<T>): Promise<T> {
    const [key, keyTimes] = [JSON.stringify(route), keyFileTimes(route)]
    const hold = holds.get(key)
    if (hold?.keyTimes === keyTimes && now() < hold.until) throw hold.trouble
    try {
      const connected = await connect()
      holds.delete(key)
      return connected
    } catch (error) {
      if (!(error instanceof LoginRefused)) throw error
      const waits = error.sentPassword ? PASSWORD_WAITS_MINUTES : KEY_WAITS_MINUTES
      const refusals = hold?.refusals ?? 0
      const minutes = waits[refusals] ?? Math.max(...waits)
      const trouble = new LoginHeld(error, minutes)
      holds.set(key, { refusals: refusals + 1, at: now(), until: now() + minutes * 60_000, keyTimes, trouble })
      throw trouble
    }
  }
  return Object.assign(attempt, { lift, liftForKeys })
}
