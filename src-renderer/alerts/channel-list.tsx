import { Pencil, Plus, Power, Send, Trash2 } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { ChannelView } from '#shared/api/alerts'
import { channelsPageMessages } from '#shared/messages/channels-page'
import type { Severity } from '#shared/severity'
import { useAction, useTask } from '../store/action'
import { useAppInfo } from '../store/app-info'
import { useCall } from '../store/hub'
import { useMessages } from '../store/language'
import { readFragment, useRouteParam } from '../store/route'
import { Button } from '../ui/button'
import { ConfirmDialog } from '../ui/dialog'
import { EmptyState } from '../ui/feedback'
import { Card } from '../ui/layout'
import { Menu } from '../ui/menu'
import { Badge, StatusMark } from '../ui/status'
import type { Tone } from '../ui/status'
import { Age } from '../ui/time'
import { ChannelDialog } from './channel-dialog'
import { isTroubled, ListeningBadge, ListeningNotes } from './channel-listening'

const HEALTH_TONES: Record<ChannelView['health'], Tone> = {
  unused: 'unknown',
  ok: 'ok',
  retrying: 'warning',
  dead: 'critical',
  disabled: 'off',
}

function ChannelRow({ channel, onEdit }: { channel: ChannelView; onEdit(): void }) {
  const m = useMessages(channelsPageMessages)
  const call = useCall()
  const [isRemoving, setRemoving] = useState(false)
  const save = useAction('alerts.saveChannel')
  const remove = useAction('alerts.removeChannel')
  const { id, health, values, hidden, queued, listening } = channel
  const test = useTask(
    async () => {
      const [result] = await call('alerts.testChannel', { id })
      if (result?.error) throw new Error(result.error)
    },
    { done: m.tested },
  )
  const isOff = health === 'disabled'
  const toggle = () =>
    save.run({ values: { ...values, enabled: isOff }, replaces: id, keep: hidden, opened: { values, hidden } })
  const error = channel.lastError
  const tone = health !== 'dead' && isTroubled(listening) ? 'warning' : HEALTH_TONES[health]
  const close = () => setRemoving(false)

  return (
    <li className="alert-item">
      <StatusMark tone={tone} label="" size={16} />
      <div className="alert-text">
        <div className="row-wrap">
          <h3 className="wrap">{id}</h3>
          <Badge tone={HEALTH_TONES[health]}>{m.health[health]}</Badge>
          {listening && <ListeningBadge listening={listening} />}
          {queued > 0 && <Badge>{m.queued(queued)}</Badge>}
        </div>
        <p className="muted small">
          {m.kinds[channel.kind][0]} · {m.levels[values.minSeverity as Severity]}
          {channel.lastDeliveredAt !== null && (
            <>
              {` · ${m.lastDelivered} `}
              <Age at={channel.lastDeliveredAt} />
            </>
          )}
        </p>
        {error && (
          <p className="toned wrap" data-tone="critical">
            {error}
          </p>
        )}
        {listening && <ListeningNotes listening={listening} />}
      </div>
      <div className="alert-actions">
        <Button small icon={Send} pending={test.pending} onClick={() => test.run()}>
          {m.test}
        </Button>
        <Button small icon={Pencil} onClick={onEdit}>
          {m.edit}
        </Button>
        <Menu
          label={m.actionsFor(id)}
          items={[
            { label: isOff ? m.enable : m.disable, icon: Power, onSelect: toggle },
            { label: m.remove, icon: Trash2, danger: true, onSelect: () => setRemoving(true) },
          ]}
        />
      </div>
      {isRemoving && (
        <ConfirmDialog
          title={m.removeTitle(id)}
          action={m.remove}
          danger
          pending={remove.pending}
          onConfirm={() => remove.run({ id }).then(close)}
          onClose={close}
        >
          <p>{m.removeHelp}</p>
        </ConfirmDialog>
      )}
    </li>
  )
}

/** A link may ask for the form. It is then taken out of the address, so that Back does not open it again. */
function useAdding() {
  const isAsked = useRouteParam('add')[0] !== null
  const [isAdding, setAdding] = useState(false)
  if (isAsked && !isAdding) setAdding(true)
  useEffect(() => {
    const fragment = readFragment()
    fragment.delete('add')
    if (isAsked) location.replace(`#${fragment}`)
  }, [isAsked])
  return [isAdding, setAdding] as const
}

export function ChannelList({ channels }: { channels: ChannelView[] }) {
  const m = useMessages(channelsPageMessages)
  const { desktop } = useAppInfo()
  const [isAdding, setAdding] = useAdding()
  // Held here, so that what was typed outlasts a row that the file has just lost.
  const [editing, setEditing] = useState<ChannelView>()
  const add = (small: boolean) => (
    <Button small={small} variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      {m.add}
    </Button>
  )

  return (
    <Card title={m.title} note={desktop ? m.when : m.whenServing} actions={channels.length > 0 && add(true)} flush>
      {channels.length === 0 ? (
        <EmptyState icon={Send} title={m.none} action={add(false)}>
          {m.noneHelp}
        </EmptyState>
      ) : (
        <ul className="list">
          {channels.map((channel) => (
            <ChannelRow key={channel.id} channel={channel} onEdit={() => setEditing(channel)} />
          ))}
        </ul>
      )}
      {editing && <ChannelDialog saved={editing} channels={channels} onClose={() => setEditing(undefined)} />}
      {isAdding && <ChannelDialog channels={channels} onClose={() => setAdding(false)} />}
    </Card>
  )
}
