import { OctagonX, Trash2 } from 'lucide-react'
import type { CheckDetail } from '#shared/api/checks'
import type { DeviceView } from '#shared/api/devices'
import type { InterlockView } from '#shared/api/interlocks'
import { actionOf } from '#shared/config/rule-reading'
import { valueAt } from '#shared/input/json-path'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { interlockMessages } from '#shared/messages/interlocks'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { Button, IconButton } from '../ui/button'
import { Badge, Status, type Tone } from '../ui/status'
import { useToast } from '../ui/toast'
import { textsOf } from './draft'
import { type InterlockState, stateOf } from './state'

const TONES: Record<InterlockState, Tone> = {
  open: 'ok',
  shut: 'warning',
  inUse: 'working',
  stopping: 'critical',
  notStopped: 'critical',
  unknown: 'unknown',
  off: 'off',
}

interface RowProps {
  interlock: InterlockView
  device: DeviceView | undefined
  checks: CheckDetail[]
  watchOnly: boolean
  onEdit(): void
  onDelete(): void
}

export function InterlockRow({ interlock, device, checks, watchOnly, onEdit, onDelete }: RowProps) {
  const [m, kit, toast] = [useMessages(interlockMessages), useMessages(kitMessages), useToast()]
  const { id, written, isInFile, mistakes } = interlock
  const [halt, markStopped] = [useAction('devices.halt'), useAction('devices.markStopped')]
  const { state, reasons } = stateOf({ device, checks, watchOnly, graceSeconds: Number(written.graceSeconds) }, m, kit)
  const matched = [written.programs, written.pattern, written.match].flatMap(textsOf)
  const action = actionOf({
    unless: [],
    action: String(valueAt(written, ['action', 'strategy']) ?? written.action ?? 'deny'),
  })

  async function stop() {
    for (const { outcome, text } of (await halt.run({ id }))?.result ?? [])
      toast(outcome === 'stopped' ? 'ok' : 'critical', text)
  }
  return (
    <li className="interlock" aria-label={id}>
      <Status tone={TONES[state]}>{m.states[state]}</Status>
      <div className="interlock-about">
        <p className="row-wrap">
          <b className="wrap">{id}</b>
          <code className="truncate" title={matched.join('\n')}>
            {matched.join(', ') || m.everyCall}
          </code>
          {!device?.hasStop && <Badge tone="warning">{m.noStop}</Badge>}
          {mistakes.length === 0 && action !== 'deny' && <Badge>{action === 'ask' ? m.onlyAsks : m.onlyAdvises}</Badge>}
        </p>
        {device && (
          <p className="muted small wrap">
            {m.needs} {device.needs.join(', ')}
          </p>
        )}
        {[...reasons, ...(isInFile ? [] : [m.why.notInFile])].map((reason) => (
          <p key={reason} className="small wrap">
            {reason}
          </p>
        ))}
        {mistakes.map((mistake) => (
          <p key={mistake} className="small wrap toned" data-tone="warning">
            {mistake}
          </p>
        ))}
      </div>
      <div className="row-wrap interlock-actions">
        {TONES[state] === 'critical' && (
          <Button small pending={markStopped.pending} onClick={() => markStopped.run({ id })}>
            {m.byHand}
          </Button>
        )}
        {device?.hasStop && (
          <Button
            small
            icon={OctagonX}
            variant={device.state === 'idle' ? 'default' : 'danger'}
            aria-label={m.stopIt(id)}
            pending={halt.pending}
            onClick={stop}
          >
            {m.stop}
          </Button>
        )}
        <Button small disabled={!isInFile} aria-label={m.editTitle(id)} onClick={onEdit}>
          {m.edit}
        </Button>
        <IconButton small disabled={!isInFile} icon={Trash2} label={m.deleteIt(id)} onClick={onDelete} />
      </div>
    </li>
  )
}
