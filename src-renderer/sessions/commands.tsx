import { CircleStop, Pause, Play } from 'lucide-react'
import { useState } from 'react'
import type { SessionView } from '#shared/api/activity'
import { sessionsMessages } from '#shared/messages/dashboard-sessions'
import { isPaused } from '#shared/session-state'
import { isActive, useSessionTitle } from '../activity/session'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { Button, IconButton } from '../ui/button'
import type { ButtonProps } from '../ui/button'
import { ConfirmDialog } from '../ui/dialog'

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
  const [confirming, setConfirming] = useState(false)

  async function confirmStop() {
    await stop.run({ action: 'stop', session: session.id })
    setConfirming(false)
  }

  const button = (label: string, props: ButtonProps & Required<Pick<ButtonProps, 'icon'>>) =>
    brief ? <IconButton small label={label} {...props} /> : <Button {...props}>{label}</Button>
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
