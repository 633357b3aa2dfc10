import { OctagonX } from 'lucide-react'
import type { ReactNode } from 'react'
import type { DeviceView } from '#shared/api/devices'
import { labelled } from '#shared/computer-ids'
import { popupMessages } from '#shared/messages/dashboard-popup'
import { stopMessages } from '#shared/messages/stops'
import { trayMessages } from '#shared/messages/tray'
import { keyOf } from '#shared/placed'
import { ComputerLabel, useUnknownSince } from '../computers/label'
import { useAction } from '../store/action'
import { OnComputer, useIsMerged } from '../store/computer'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { StatusMark } from '../ui/status'
import type { Tone } from '../ui/status'
import { Age } from '../ui/time'
import { useToast } from '../ui/toast'
import { Section } from './section'

const TONES: Record<DeviceView['state'], Tone> = {
  idle: 'idle',
  inUse: 'working',
  stopping: 'critical',
  notStopped: 'critical',
  unknown: 'unknown',
}

export function DeviceRow({
  device: { id, state, hasStop, lastStop, computer },
  children,
}: {
  device: DeviceView
  children?: ReactNode
}) {
  const m = useMessages(popupMessages)
  const stops = useMessages(stopMessages)
  const tray = useMessages(trayMessages)
  const isMerged = useIsMerged()
  const toast = useToast()
  const halt = useAction('devices.halt')
  const unknown = useUnknownSince()
  const isAlarming = TONES[state] === 'critical'
  const tone = TONES[state]
  const stoppedAt = state === 'idle' ? lastStop?.stoppedAt : undefined
  const detail = [
    unknown ?? stops.states[state],
    !hasStop && stops.hasNoStop,
    isAlarming && lastStop?.error && stops.alert.failure(lastStop.error),
  ]
    .filter(Boolean)
    .join(' · ')

  async function stop() {
    const [result] = (await halt.run({ id }))?.result ?? []
    if (result) toast(result.outcome === 'stopped' ? 'ok' : 'critical', labelled(result.text, { computer }))
  }

  return (
    <li className="row popup-device" data-tone={tone}>
      <StatusMark tone={tone} label="" />
      <ComputerLabel />
      <span
        className="popup-device-text grow"
        title={stoppedAt && lastStop?.unseen ? stops.result.unseen(id) : `${id} · ${detail}`}
      >
        <b className="truncate">{id}</b>{' '}
        <span className={`truncate small ${isAlarming ? 'toned' : 'muted'}`}>
          {stoppedAt ? m[lastStop?.unseen ? 'stopRan' : 'stopped'] : detail}
          {stoppedAt && <Age at={stoppedAt} />}
        </span>
      </span>
      {children}
      {/* Not a steady button: a stop must never wait, and one too many does no harm. */}
      {hasStop && (
        <Button
          small
          variant={state === 'idle' || unknown ? 'default' : 'danger'}
          icon={OctagonX}
          aria-label={labelled(tray.stopDevice(id), { computer })}
          disabled={!!unknown}
          pending={halt.pending}
          onClick={stop}
        >
          <span className="truncate">{isMerged ? tray.stop : tray.stopDevice(id)}</span>
        </Button>
      )}
    </li>
  )
}

/** It sticks to the popup's lower edge, so that a stop is in reach however much is above it. */
export function Devices({ devices }: { devices: DeviceView[] }) {
  const { heading } = useMessages(stopMessages)
  return (
    <div className="popup-devices">
      <Section title={heading} page="checks">
        <ul>
          {devices.map((device) => (
            <OnComputer key={keyOf(device)} id={device.computer}>
              <DeviceRow device={device} />
            </OnComputer>
          ))}
        </ul>
      </Section>
    </div>
  )
}
