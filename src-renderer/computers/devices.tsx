import { computersPageMessages } from '#shared/messages/computers-page'
import { interlockMessages } from '#shared/messages/interlocks'
import { keyOf } from '#shared/placed'
import { DeviceRow } from '../popup/devices'
import { useAction } from '../store/action'
import { OnComputer, useIsMerged } from '../store/computer'
import { useMessages } from '../store/language'
import { useMerged } from '../store/query'
import { Card } from '../ui/layout'
import { SteadyButton } from '../ui/steady-button'

function MarkStopped({ id }: { id: string }) {
  const { byHand } = useMessages(interlockMessages)
  const mark = useAction('devices.markStopped')
  return <SteadyButton small label={byHand} pending={mark.pending} onClick={() => mark.run({ id })} />
}

/** Their interlocks are edited on their own computer's page. */
export function DevicesElsewhere() {
  const m = useMessages(computersPageMessages)
  const isMerged = useIsMerged()
  const devices = useMerged('devices.list', { enabled: isMerged }).data?.filter(({ computer }) => computer)
  if (!isMerged || !devices?.length) return null
  return (
    <Card title={m.devicesElsewhere} flush>
      <ul className="list devices-elsewhere">
        {devices.map((device) => (
          <OnComputer key={keyOf(device)} id={device.computer}>
            <DeviceRow device={device}>
              {(device.state === 'stopping' || device.state === 'notStopped') && <MarkStopped id={device.id} />}
            </DeviceRow>
          </OnComputer>
        ))}
      </ul>
    </Card>
  )
}
