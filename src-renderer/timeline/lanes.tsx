import type { Series, SessionView } from '#shared/api/activity'
import type { Timeline } from '#shared/api/history'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import { useProjectName } from '../activity/project-name'
import { isActive } from '../activity/session'
import { useMessages } from '../store/language'
import { hrefOf } from '../store/route'
import { useFormat } from '../ui/format'
import { Sparkline } from '../ui/sparkline'
import { alertTone, CHECK_TONES, GEAR_TONES, StatusMark } from '../ui/status'
import type { Tone } from '../ui/status'
import { thinned } from './happenings'
import type { Happening } from './happenings'
import { Lane, LaneGroup, placed, Strip } from './lane'
import { gearLanes, packRows, spansOf } from './spans'

const MAX_GEAR_LANES = 6
const WORST_FIRST = ['failing', 'ok', 'unknown', 'disabled'] as const
const MARKS_PER_LANE = 50
const MAX_ALERT_ROWS = 5
/** Checks that failed always get a lane. The others only fill up to this many. */
const USUAL_CHECK_LANES = 8

/** Null when the whole range is a gap. */
const totalOf = (values: Series) => values.reduce((sum, value) => (value === null ? sum : (sum ?? 0) + value), null)

interface LanesProps {
  timeline: Timeline
  /** The step under the cursor, or -1, for which each lane tells of the whole range. */
  step: number
}

export function AgentLanes({
  timeline,
  step,
  happenings,
  sessions,
}: LanesProps & { happenings: Happening[]; sessions: SessionView[] }) {
  const m = useMessages(timelineMessages)
  const activity = useMessages(activityMessages)
  const kit = useMessages(kitMessages)
  const format = useFormat()
  const events = thinned(
    happenings.filter(({ group }) => group === 'agents'),
    (timeline.to - timeline.from) / MARKS_PER_LANE,
  )

  const counts = (label: string, values: Series, tone: Tone) => (
    <Lane label={label} value={format.number(step < 0 ? totalOf(values) : values[step])} tall>
      <Sparkline values={values} tone={tone} max={2} bars />
    </Lane>
  )

  function lifeOf(id: string) {
    const session = sessions.find((one) => one.id === id)
    return session ? { from: session.startedAt, to: isActive(session) ? timeline.to : session.lastActiveAt } : {}
  }

  return (
    <LaneGroup title={m.groups.agents}>
      {counts(activity.calls, timeline.calls, 'working')}
      {counts(m.failed, timeline.failed, 'critical')}
      {counts(m.lost, timeline.lost, 'warning')}
      {gearLanes(timeline.moments, lifeOf)
        .slice(-MAX_GEAR_LANES)
        .map(({ session, title, spans }) => (
          <Lane key={session} label={m.gearOf(title ?? session)} href={hrefOf('control', { session })}>
            <Strip
              frame={timeline}
              spans={spans.map((span) => ({
                ...span,
                value: { tone: GEAR_TONES[span.value], text: span.value === 'fast' ? undefined : kit.gear[span.value] },
              }))}
            />
          </Lane>
        ))}
      {events.length > 0 && (
        <Lane label={m.agentEvents}>
          {events.map(({ key, at, tone }) => (
            <span key={key} className="lane-event" style={placed(timeline, at)}>
              <StatusMark tone={tone} label="" size={13} past />
            </span>
          ))}
        </Lane>
      )}
    </LaneGroup>
  )
}

export function CheckLanes({ timeline, step }: LanesProps) {
  const projectName = useProjectName()
  const m = useMessages(timelineMessages)
  const kit = useMessages(kitMessages)
  const shown = timeline.checks.filter(({ states }, index) => index < USUAL_CHECK_LANES || states.includes('failing'))
  const more = timeline.moreChecks + timeline.checks.length - shown.length
  if (!shown.length) return null
  return (
    <LaneGroup title={m.groups.checks}>
      {shown.map(({ key, id, workspace, states }) => {
        const state = (step < 0 ? WORST_FIRST.find((one) => states.includes(one)) : states[step]) ?? 'unknown'
        return (
          <Lane
            key={key}
            label={workspace ? `${id} · ${projectName(workspace)}` : id}
            href={hrefOf('checks', { check: key })}
            value={<StatusMark tone={CHECK_TONES[state]} label={kit.checkState[state]} size={12} past={step >= 0} />}
          >
            <Strip
              frame={timeline}
              spans={spansOf(states, timeline).map((span) => ({ ...span, value: { tone: CHECK_TONES[span.value] } }))}
            />
          </Lane>
        )
      })}
      {more > 0 && <li className="lane-label muted">{m.moreChecks(more)}</li>}
    </LaneGroup>
  )
}

export function ComputerLanes({ timeline, step }: LanesProps) {
  const { computer } = useMessages(activityMessages)
  const format = useFormat()
  const load = (label: string, values: Series) => {
    const known = values.filter((value) => value !== null)
    const percent = step < 0 && known.length ? Math.max(...known) : values[step]
    return (
      <Lane label={label} value={format.wholePercent(percent && percent / 100)} tall>
        <Sparkline values={values} max={100} />
      </Lane>
    )
  }
  return (
    <LaneGroup title={computer.title}>
      {load(computer.cpu, timeline.cpuPercent)}
      {load(computer.memory, timeline.memoryPercent)}
    </LaneGroup>
  )
}

export function AlertLanes({ timeline, step }: LanesProps) {
  const m = useMessages(timelineMessages)
  const { alerts, t, stepMs, to } = timeline
  const spans = alerts.map((alert) => ({
    from: alert.raisedAt,
    to: alert.resolvedAt ?? to,
    value: { tone: alertTone(alert), text: alert.title },
  }))
  const start = t[step]
  const open = start === undefined ? spans : spans.filter((span) => span.from < start + stepMs && span.to >= start)
  return (
    <ul className="lane-group">
      <Lane label={m.groups.alerts} href={hrefOf('alerts')} value={open.length}>
        {packRows(spans, stepMs, MAX_ALERT_ROWS).map((row, index) => (
          <Strip key={index} frame={timeline} spans={row} />
        ))}
      </Lane>
    </ul>
  )
}
