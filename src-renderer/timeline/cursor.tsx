import { useState } from 'react'
import type { KeyboardEvent, PointerEvent } from 'react'
import type { Timeline } from '#shared/api/history'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import { useMessages } from '../store/language'
import { useFormat } from '../ui/format'
import { StatusMark } from '../ui/status'
import { endOf, startOf, stepLabel } from '../ui/time-axis'
import { toldAt } from './happenings'
import type { Happening } from './happenings'
import { placed, shareOf } from './lane'

const MIN_DRAG_SHARE = 0.01
const READOUT_LINES = 6

interface CursorProps {
  timeline: Timeline
  happenings: Happening[]
  step: number
  onHover(at: number | null): void
  onFocus(hasFocus: boolean): void
  onPin(at: number | null): void
  onZoom(from: number, to: number): void
}

/** Lies over every lane. It follows the pointer or the arrow keys, and a drag zooms in. */
export function Cursor({ timeline, happenings, step, onHover, onFocus, onPin, onZoom }: CursorProps) {
  const m = useMessages(timelineMessages)
  const format = useFormat()
  const [drag, setDrag] = useState<{ start: number; end: number }>()
  const { t, stepMs, gaps } = timeline
  const from = startOf(timeline)
  const start = t[step]

  function timeAt({ clientX, currentTarget }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect()
    return Math.round(from + Math.min(0.999, Math.max(0, (clientX - left) / width)) * (endOf(timeline) - from))
  }

  function release(event: PointerEvent) {
    if (!drag) return
    setDrag(undefined)
    const [low, high] = [Math.min(drag.start, timeAt(event)), Math.max(drag.start, timeAt(event))]
    if (shareOf(timeline, high) - shareOf(timeline, low) > MIN_DRAG_SHARE) onZoom(low, high)
    else onPin(low)
  }

  function press(event: KeyboardEvent) {
    const last = t.length - 1
    const here = step < 0 ? last : step
    const targets: Record<string, number> = {
      ArrowLeft: here - 1,
      ArrowRight: here + 1,
      PageUp: here - 10,
      PageDown: here + 10,
      Home: 0,
      End: last,
    }
    const target = targets[event.key]
    if (target === undefined && event.key !== 'Escape') return
    event.preventDefault()
    onHover(null)
    onPin(target === undefined ? null : (t[Math.min(last, Math.max(0, target))] ?? null))
  }

  const near = start === undefined ? [] : toldAt(timeline, happenings, start)
  const inGap = start !== undefined && gaps.some((gap) => start >= gap.from && start < gap.to)
  const time = stepLabel(timeline, step < 0 ? t.length - 1 : step, format)
  return (
    <div
      className="cursor-area"
      // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- A range input cannot also select a span.
      role="slider"
      tabIndex={0}
      aria-label={m.cursor}
      aria-valuemin={0}
      aria-valuemax={t.length - 1}
      aria-valuenow={step < 0 ? t.length - 1 : step}
      aria-valuetext={[time, ...near.flatMap(({ text, detail }) => (detail ? [text, detail] : text))].join(', ')}
      onKeyDown={press}
      onFocus={() => onFocus(true)}
      onBlur={() => onFocus(false)}
      onPointerDown={(event) => {
        if (event.button !== 0) return
        event.currentTarget.setPointerCapture(event.pointerId)
        setDrag({ start: timeAt(event), end: timeAt(event) })
      }}
      onPointerMove={(event) => {
        onHover(timeAt(event))
        if (drag) setDrag({ ...drag, end: timeAt(event) })
      }}
      onPointerUp={release}
      onPointerCancel={() => setDrag(undefined)}
      onPointerLeave={() => onHover(null)}
    >
      {drag && (
        <div
          className="cursor-selection"
          style={placed(timeline, Math.min(drag.start, drag.end), Math.max(drag.start, drag.end))}
        />
      )}
      {start !== undefined && (
        <div className="cursor-line" style={placed(timeline, start + stepMs / 2)} data-flip={step > t.length / 2}>
          <div className="readout">
            <b>{time}</b>
            {inGap && <p className="muted">{m.gap}</p>}
            {near.slice(0, READOUT_LINES).map(({ key, tone, text, detail }) => (
              <p key={key} className="truncate">
                <StatusMark tone={tone} label="" size={12} past /> {text}
                {detail && <span className="muted"> · {detail}</span>}
              </p>
            ))}
            {near.length > READOUT_LINES && <p className="muted">{m.andMore(near.length - READOUT_LINES)}</p>}
          </div>
        </div>
      )}
    </div>
  )
}
