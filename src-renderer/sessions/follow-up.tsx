import { SendHorizontal } from 'lucide-react'
import { useState } from 'react'
import type { SessionView } from '#shared/api/activity'
import { followUpMessages } from '#shared/messages/follow-up'
import { isBusy } from '#shared/session-state'
import { MAX_MESSAGE_CHARS } from '#shared/wire/request-limits'
import { useAction } from '../store/action'
import { useUnreached } from '../store/computer'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { TextArea } from '../ui/form'
import { Card } from '../ui/layout'
import { sendOnEnter } from '../ui/send-on-enter'
import { Status } from '../ui/status'
import './follow-up.css'

/** Sends the agent a message. When the session ends the box goes, unless that would lose what was typed. */
export function FollowUp({ session }: { session: SessionView }) {
  const m = useMessages(followUpMessages)
  const tell = useAction('agents.tell', { inline: true })
  const unreached = useUnreached()
  const [text, setText] = useState('')
  const [receipt, setReceipt] = useState<string>()
  const isOver = session.status === 'ended' || session.status === 'lost'
  if (session.subagent || (isOver && !text)) return null

  async function send() {
    if (tell.pending || !text.trim()) return
    const sent = await tell.run({ session: session.id, text })
    setReceipt(sent?.result.text)
    if (sent) setText('')
  }

  return (
    <Card title={m.title}>
      <div className="follow-up">
        <TextArea
          className="input"
          rows={1}
          aria-label={m.title}
          placeholder={m.placeholder[isBusy(session.status) ? 'busy' : 'idle']}
          maxLength={MAX_MESSAGE_CHARS}
          readOnly={tell.pending}
          value={text}
          onChange={(typed) => {
            setText(typed)
            setReceipt(undefined)
          }}
          onKeyDown={sendOnEnter(send)}
        />
        <Button
          variant="primary"
          icon={SendHorizontal}
          pending={tell.pending}
          disabled={!text.trim() || !!unreached}
          onClick={send}
        >
          {m.send}
        </Button>
        <output className="small muted">
          {tell.error ? <Status tone="critical">{tell.error}</Status> : (receipt ?? m.keys)}
        </output>
      </div>
    </Card>
  )
}
