import { CircleStop, Pause, Play } from 'lucide-react'
import { useState } from 'react'
import type { SessionView } from '#shared/api/activity'
import { sessionsMessages } from '#shared/messages/dashboard-sessions'
import { isPaused } from '#shared/session-state'
import { isActive, useSessionTitle } from '../activity/session'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import type { ButtonProps } from '../ui/button'
import { ConfirmDialog } from '../ui/dialog'
import { SteadyButton } from '../ui/steady-button'
import { useToast } from '../ui/toast'

interface CommandsProps {
  session: SessionView
  /** Icons only. */
  brief?: boolean
}

/** Pause or resume, and stop. They unmount with the turn, so that an unanswered "Stop?" is not asked of the next one. */
export function SessionCommands(props: CommandsProps) {
  return isActive(props.session) && !props.session.subagent && <Commands {...props} />
}

function Commands({ session, brief }: CommandsProps) {
  const m = useMessages(sessionsMessages)
  const title = useSessionTitle()(session)
  const pause = useAction('agents.command', { done: m.paused })
  const resume = useAction('agents.command')
  const stop = useAction('agents.command')
  const devices = useAction('devices.afterStop')
  const toast = useToast()
  const [confirming, setConfirming] = useState(false)

  async function confirmStop() {
    // The hub's own time, since a browser's clock may be ahead of it.
    const since = session.turnStartedAt ?? session.lastActiveAt
    await stop.run({ action: 'stop', session: session.id })
    setConfirming(false)
    const results = (await devices.run({ session: session.id, since }))?.result ?? []
    const tone = results.every(({ outcome }) => outcome === 'stopped') ? 'ok' : 'critical'
    if (results.length > 0) toast(tone, results.map(({ text }) => text).join(' '))
  }

  const button = (label: string, props: ButtonProps & Required<Pick<ButtonProps, 'icon'>>) => (
    <SteadyButton small={brief} iconOnly={brief} label={label} {...props} />
  )
  return (
    <>
      {isPaused(session.status)
        ? button(m.resume, {
            icon: Play,
            pending: resume.pending,
            onClick: () => resume.run({ action: 'resume', session: session.id }),
          })
        : button(m.pause, {
            icon: Pause,
            pending: pause.pending,
            onClick: () => pause.run({ action: 'pause', session: session.id }),
          })}
      {button(m.stop, { icon: CircleStop, onClick: () => setConfirming(true) })}
      {confirming && (
        <ConfirmDialog
          title={m.stopTitle}
          action={m.stop}
          danger
          pending={stop.pending}
          onConfirm={confirmStop}
          onClose={() => setConfirming(false)}
        >
          <p className="wrap">{m.stopHelp(title)}</p>
        </ConfirmDialog>
      )}
    </>
  )
}
