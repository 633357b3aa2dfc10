import { useStore } from 'zustand'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { signInMessages } from '#shared/messages/sign-in'
import { useConnectionState } from '../store/hub'
import { useMessages } from '../store/language'
import { signInState } from '../store/sign-in'
import { IN_DESKTOP_WINDOW } from '../store/surface'
import { useFormat } from '../ui/format'

/** The red bar: the hub is silent, or a link that this signed-in page opened had been used by something else. */
export function ConnectionBanner() {
  const m = useMessages(shellMessages)
  const { twice } = useMessages(signInMessages).refused
  const format = useFormat()
  const { status, lostAt } = useConnectionState()
  const cameTwice = useStore(signInState).refused === 'twice'
  const isLost = status === 'lost'
  if (!isLost && !cameTwice) return null
  return (
    <div className="connection-lost" role="alert">
      <b>{isLost ? m.lost : twice.title}</b>
      <span>{isLost ? (lostAt === null ? m.neverHeard : m.lostSince(format.moment(lostAt))) : twice.help}</span>
      {isLost && !IN_DESKTOP_WINDOW && <span>{m.afterRestart}</span>}
    </div>
  )
}
