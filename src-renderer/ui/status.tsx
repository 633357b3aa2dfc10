import type { ReactNode } from 'react'
import type { SessionStatus } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { CheckState } from '#shared/checks/status'
import type { Gear } from '#shared/control'
import { kitMessages } from '#shared/messages/dashboard-kit'
import type { Outcome } from '#shared/outcome'
import { useLive } from '../store/hub'
import { useMessages } from '../store/language'

/** Covers every `Overall` and `Severity`. Set as `data-tone`, it gives an element `--tone` and `--tone-soft`. */
export type Tone = keyof typeof kitMessages.en.status

export const CHECK_TONES: Record<CheckState, Tone> = {
  ok: 'ok',
  failing: 'critical',
  unknown: 'unknown',
  disabled: 'off',
}

export const OUTCOME_TONES: Record<Outcome, Tone> = {
  ok: 'ok',
  failed: 'critical',
  blocked: 'warning',
  cancelled: 'off',
  timedOut: 'warning',
}

export const SESSION_TONES: Record<SessionStatus, Tone> = {
  running: 'working',
  waiting: 'waiting',
  waitingForCheck: 'paused',
  pausing: 'working',
  paused: 'paused',
  background: 'working',
  idle: 'idle',
  ended: 'off',
  lost: 'critical',
  unknown: 'unknown',
}

export const GEAR_TONES: Record<Gear, Tone> = { fast: 'ok', deep: 'warning', conservative: 'critical' }

/** An alert that only waits for the person is not shown as a fault. */
export const alertTone = ({ severity, kind }: Pick<AlertView, 'severity' | 'kind'>): Tone =>
  kind === 'waiting' ? 'waiting' : severity

const DISC = 'M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1Z'
const RING = 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8Z'

/** `body` is filled and `cut` is drawn on it in the surface's colour; `line` is drawn in the tone. */
const SHAPES: Record<Tone, { body?: string; cut?: string; line?: string; dashed?: string }> = {
  ok: { body: DISC, cut: 'm5 8.2 2.1 2.1L11 6' },
  working: { line: RING, body: 'M6.3 4.9 11.4 8l-5.1 3.1Z' },
  waiting: {
    body: 'M3.5 1.5h9A2.5 2.5 0 0 1 15 4v6a2.5 2.5 0 0 1-2.5 2.5H8L4.5 15.4v-2.9h-1A2.5 2.5 0 0 1 1 10V4a2.5 2.5 0 0 1 2.5-2.5Z',
    cut: 'M4.8 7h.01M8 7h.01M11.2 7h.01',
  },
  warning: {
    body: 'M6.7 1.9a1.5 1.5 0 0 1 2.6 0l6.1 10.6a1.5 1.5 0 0 1-1.3 2.2H1.9a1.5 1.5 0 0 1-1.3-2.2Z',
    cut: 'M8 5.6V9M8 11.8h.01',
  },
  critical: { body: 'M5 .8h6L15.2 5v6L11 15.2H5L.8 11V5Z', cut: 'm5.7 5.7 4.6 4.6m0-4.6-4.6 4.6' },
  unknown: { dashed: RING, line: 'M6.4 6.6a1.6 1.6 0 1 1 2.2 1.5L8 8.6M8 11h.01' },
  info: {
    body: 'M4 1.5h8A2.5 2.5 0 0 1 14.5 4v8a2.5 2.5 0 0 1-2.5 2.5H4A2.5 2.5 0 0 1 1.5 12V4A2.5 2.5 0 0 1 4 1.5Z',
    cut: 'M8 4.8h.01M8 7.6v3.6',
  },
  idle: { line: RING },
  paused: { line: `${RING}M6.4 5.8v4.4M9.6 5.8v4.4` },
  off: { line: `${RING}M5.4 8h5.2` },
}

interface StatusMarkProps {
  tone: Tone
  /** What a screen reader says, by default the tone's name. Pass '' when text beside the mark says the same. */
  label?: string
  size?: number
  /** Something that has already happened, which a lost connection does not put in doubt. */
  past?: boolean
}

/** A status by shape as well as colour. Without a connection, a healthy one shows as unknown. */
export function StatusMark({ tone: given, label, size = 14, past }: StatusMarkProps) {
  const m = useMessages(kitMessages)
  const doubted = !useLive() && !past && (given === 'ok' || given === 'working')
  const tone = doubted ? 'unknown' : given
  const name = label === '' ? undefined : doubted ? m.status.unknown : (label ?? m.status[tone])
  const { body, cut, line, dashed } = SHAPES[tone]
  return (
    <svg
      className="mark"
      data-tone={tone}
      viewBox="0 0 16 16"
      width={size}
      height={size}
      role={name && 'img'}
      aria-label={name}
      aria-hidden={name ? undefined : true}
    >
      {body && <path d={body} fill="currentColor" />}
      {cut && <path d={cut} stroke="var(--surface)" strokeWidth={1.8} />}
      {line && <path d={line} stroke="currentColor" />}
      {dashed && <path d={dashed} stroke="currentColor" strokeDasharray="1.9 2.97" />}
    </svg>
  )
}

/** A mark with its word. */
export function Status({ tone, past, children }: { tone: Tone; past?: boolean; children?: ReactNode }) {
  const m = useMessages(kitMessages)
  return (
    <span className="status">
      <StatusMark tone={tone} past={past} label="" />
      <span className="truncate">{children ?? m.status[tone]}</span>
    </span>
  )
}

export function Badge({ tone = 'idle', title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {children}
    </span>
  )
}
