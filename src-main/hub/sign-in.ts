import { randomInt } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import type { SignInGuard, SignInStage } from '#shared/api/app'
import { MINUTE, SECOND } from '#shared/time'
import { PIN_DIGITS } from '#shared/wire/dashboard'
import type { Pass, SignInAnswer } from '#shared/wire/dashboard'
import type { Credentials } from './credentials'
import { isSame, newSecret } from './secret'

const CODE_LIFETIME_MS = 10 * MINUTE
const HOLD_MS = 1.5 * SECOND
const MAX_PIN_TRIES = 3
const MAX_CODES = 256

interface Code {
  expiresAt: number
  /** Its only guard is the hold, so a second arrival takes its token back. */
  isHeld: boolean
  pin?: string
  wrongPins: number
  stage: 'new' | 'claimed' | 'void'
  /** Known only to the page that claimed the code, which sends it back with the PIN. */
  ticket?: string
  pass?: Pass
}

export interface SignIns {
  newCode(guard: SignInGuard): { code: string; pin?: string }
  /** `token` is that of a browser which may be signed in already. */
  claim(code: string, token?: string): Promise<SignInAnswer>
  confirm(ticket: string, pin: string): SignInAnswer
  stageOf(code: string): SignInStage
}

interface SignInParts {
  credentials: Credentials
  onCameTwice(): void
  now?(): number
  hold?(ms: number): Promise<unknown>
}

/** Turns single-use codes into dashboard tokens, such that reading a code from a command line is not enough. */
export function createSignIns(parts: SignInParts): SignIns {
  const { credentials, now = () => performance.now(), hold = delay } = parts
  const codes = new Map<string, Code>()

  function grant(entry: Code): Pass {
    entry.ticket = undefined
    return (entry.pass = credentials.newPass())
  }

  /** Nobody can tell which of the two was the person, so neither keeps anything. */
  function cameTwice(entry: Code): SignInAnswer {
    const wasSafe = !entry.isHeld && entry.pass !== undefined
    if (wasSafe) return { refused: 'used' }
    if (entry.stage !== 'void') parts.onCameTwice()
    entry.stage = 'void'
    if (entry.pass) credentials.revoke(entry.pass.token)
    return { refused: 'twice' }
  }

  return {
    newCode(guard) {
      for (const [code, { expiresAt }] of codes) if (expiresAt < now() || codes.size >= MAX_CODES) codes.delete(code)
      const code = newSecret()
      const pin = guard === 'pin' ? String(randomInt(10 ** PIN_DIGITS)).padStart(PIN_DIGITS, '0') : undefined
      codes.set(code, {
        pin,
        isHeld: guard === 'hold',
        expiresAt: now() + CODE_LIFETIME_MS,
        wrongPins: 0,
        stage: 'new',
      })
      return { code, pin }
    },

    async claim(code, token) {
      const entry = codes.get(code)
      if (!entry || entry.expiresAt < now()) return { refused: 'used' }
      const own = token === undefined ? undefined : credentials.passOf(token)
      if (entry.stage !== 'new') return own && own === entry.pass ? own : cameTwice(entry)
      entry.stage = 'claimed'
      if (own) {
        // It gains nothing by the code, so a second arrival must not cost it its own token.
        entry.isHeld = false
        return (entry.pass = own)
      }
      if (entry.pin) return { ticket: (entry.ticket = newSecret()) }
      if (entry.isHeld) await hold(HOLD_MS)
      return entry.stage === 'claimed' ? grant(entry) : { refused: 'twice' }
    },

    confirm(ticket, pin) {
      const entry = [...codes.values()].find((known) => known.ticket !== undefined && isSame(ticket, known.ticket))
      if (!entry?.pin || entry.expiresAt < now()) return { refused: 'used' }
      if (entry.stage === 'void') return { refused: 'twice' }
      if (isSame(pin, entry.pin)) return grant(entry)
      if (++entry.wrongPins < MAX_PIN_TRIES) return { refused: 'wrongPin' }
      entry.ticket = undefined
      return { refused: 'tooManyPins' }
    },

    stageOf(code) {
      const entry = codes.get(code)
      if (!entry || entry.expiresAt < now()) return 'over'
      if (entry.stage === 'void') return 'twice'
      if (entry.wrongPins >= MAX_PIN_TRIES) return 'tooManyPins'
      return entry.pass ? 'over' : entry.stage
    },
  }
}
