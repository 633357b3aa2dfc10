import type { CallView } from '#shared/api/activity'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { UNREAD_RESULT } from '#shared/outcome'
import { useMessages } from '../store/language'
import { hrefOf } from '../store/route'
import { Dialog } from '../ui/dialog'
import { CodeBlock } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Facts } from '../ui/layout'
import { OUTCOME_TONES, Status } from '../ui/status'

export function CallDialog({ call, onClose }: { call: CallView; onClose(): void }) {
  const m = useMessages(activityMessages).call
  const kit = useMessages(kitMessages)
  const format = useFormat()
  const links = (
    <>
      <a className="button" href={hrefOf('timeline', { at: String(call.at) })}>
        {m.showInTimeline}
      </a>
      {call.session && (
        <a className="button" href={hrefOf('sessions', { session: call.session })} onClick={onClose}>
          {m.openSession}
        </a>
      )}
    </>
  )
  const outcome = (
    <Status tone={OUTCOME_TONES[call.outcome]} past>
      {kit.outcome[call.outcome]}
    </Status>
  )
  return (
    <Dialog title={call.tool} onClose={onClose} footer={links}>
      {call.summary && <CodeBlock>{call.summary}</CodeBlock>}
      <Facts
        items={[
          [m.outcome, outcome],
          call.code !== null && [m.code, call.code],
          call.error !== null && [m.error, call.error],
          [m.time, format.full(call.at)],
          [m.latency, format.duration(call.latencyMs)],
          [m.bytes, `${format.bytes(call.bytesIn)} / ${format.bytes(call.bytesOut)}`],
        ]}
      />
      {call.inferred && <p className="muted">{m.inferred}</p>}
      {call.code === UNREAD_RESULT && <p className="muted">{m.unread}</p>}
    </Dialog>
  )
}
