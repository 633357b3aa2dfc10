import type { SignInGuard, SignInLink } from '#shared/api/app'
import { signInMessages } from '#shared/messages/sign-in'
import type { HubServer } from '../hub/server'
import type { SignIns } from '../hub/sign-in'
import type { CoreContext } from '../kernel/context'

export interface LinkWish {
  guard: SignInGuard
  /** On the port that only this run of Belfry has used. */
  ownPort?: boolean
}

export function signInLink(signIns: SignIns, origin: string, guard: SignInGuard): SignInLink {
  const { code, pin } = signIns.newCode(guard)
  return { url: `${origin}/#code=${code}`, pin }
}

export const linkFor = async (signIns: SignIns, hub: HubServer, { guard, ownPort }: LinkWish): Promise<SignInLink> =>
  signInLink(signIns, ownPort ? await hub.ownUrl() : hub.url, guard)

/** The page that came second says so too, but it may be the thief's. */
export function tellCodeCameTwice({ log, desktop, settings }: CoreContext): void {
  log.write('hub', 'A sign-in code came twice, so it was voided and its token taken back')
  const { title, help } = signInMessages[settings.language].refused.twice
  desktop?.toast({ title, body: help, urgent: true, page: 'alerts' }).catch(() => {})
}
