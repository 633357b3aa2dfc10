import type { Access } from '#shared/api/method'
import { createSignal } from '#shared/signal'
import type { Subscribe } from '#shared/signal'
import type { Pass } from '#shared/wire/dashboard'
import { isSame, newSecret } from './secret'
import { redeemUserProof } from './user-proof'

const MIN_TOKEN_CHARS = 32
/** The one that was used longest ago goes first. Its page stays connected. */
const MAX_TOKENS = 256

export interface Credentials {
  linkToken: string
  /** What an `Authorization` header entitles its sender to. */
  accessOf(authorization: string | undefined): Access | undefined
  /** Each sign-in has its own token, so that one can be taken back alone. */
  newPass(): Pass
  passOf(token: string): Pass | undefined
  revoke(token: string): void
  onRevoked: Subscribe<string>
}

export function createCredentials(home: string, storedLinkToken = ''): Credentials {
  const linkToken = storedLinkToken.length >= MIN_TOKEN_CHARS ? storedLinkToken : newSecret()
  const passes = new Set<Pass>()
  const revoked = createSignal<string>()

  function passOf(token: string) {
    const pass = [...passes].find((known) => isSame(token, known.token))
    if (pass && passes.delete(pass)) passes.add(pass)
    return pass
  }

  return {
    linkToken,
    accessOf(authorization) {
      const [scheme, secret = ''] = authorization?.split(' ') ?? []
      if (scheme === 'Proof') return redeemUserProof(home, secret) ? 'user' : undefined
      if (scheme?.toLowerCase() !== 'bearer') return undefined
      return isSame(secret, linkToken) ? 'link' : passOf(secret) && 'user'
    },
    newPass() {
      const pass = { token: newSecret(), countersign: newSecret() }
      for (const oldest of passes) if (passes.size >= MAX_TOKENS) passes.delete(oldest)
      passes.add(pass)
      return pass
    },
    passOf,
    revoke(token) {
      const pass = passOf(token)
      if (pass) passes.delete(pass)
      revoked.emit(token)
    },
    onRevoked: revoked.on,
  }
}
