import type { ListeningView } from '#shared/api/alerts'
import { channelsPageMessages } from '#shared/messages/channels-page'
import { useMessages } from '../store/language'
import { Badge } from '../ui/status'
import type { Tone } from '../ui/status'

const standingOf = ({ state, meddling, caution }: ListeningView) =>
  meddling.length > 0 ? 'meddled' : state === 'listening' && caution ? 'failing' : state

const TONES: Record<ReturnType<typeof standingOf>, Tone> = {
  connecting: 'unknown',
  listening: 'ok',
  failing: 'warning',
  meddled: 'warning',
}

export const isTroubled = (listening: ListeningView | null): boolean =>
  listening !== null && TONES[standingOf(listening)] === 'warning'

export function ListeningBadge({ listening }: { listening: ListeningView }) {
  const m = useMessages(channelsPageMessages)
  const standing = standingOf(listening)
  return <Badge tone={TONES[standing]}>{m.listening[standing]}</Badge>
}

/** What keeps presses from counting, and why the buttons are few. */
export function ListeningNotes({ listening: { error, caution, limit, meddling } }: { listening: ListeningView }) {
  const m = useMessages(channelsPageMessages)
  const faults = [...new Set([...meddling, error, caution])].filter((fault) => fault !== null)
  return (
    <>
      {faults.map((fault) => (
        <p key={fault} className="toned wrap" data-tone="warning">
          {fault.charAt(0).toUpperCase() + fault.slice(1)}
        </p>
      ))}
      {limit && <p className="muted small wrap">{m.limited(limit)}</p>}
    </>
  )
}
