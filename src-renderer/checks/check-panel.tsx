import { useState } from 'react'
import type { CheckDetail } from '#shared/api/checks'
import { checksFormMessages } from '#shared/messages/checks-form'
import { checksPageMessages } from '#shared/messages/checks-page'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { HOUR, MINUTE } from '#shared/time'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { CodeBlock, Loaded } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Facts } from '../ui/layout'
import { chartThrottleMsFor, pollMsFor, RangePicker } from '../ui/range-picker'
import { Stat, StatStrip } from '../ui/stat'
import { Badge, CHECK_TONES, StatusMark } from '../ui/status'
import { Age, Elapsed } from '../ui/time'
import { type Open, useCheckActions } from './actions'
import { CheckCharts } from './check-charts'
import { ExportChecks } from './export-checks'
import { StateStrip } from './state-bar'
import { Question, Reasons, Thresholds } from './verdict'

const POINTS = 120

function Footer({ check, open }: { check: CheckDetail; open: Open }) {
  return useCheckActions(check, open)
    .map(({ label, icon, pending, disabled, onSelect }, index) => (
      <Button
        key={label}
        icon={icon}
        pending={pending}
        disabled={disabled}
        variant={index === 0 ? 'primary' : 'default'}
        onClick={onSelect}
      >
        {label}
      </Button>
    ))
    .reverse()
}

function About({ check }: { check: CheckDetail }) {
  const [m, form, format] = [useMessages(checksPageMessages), useMessages(checksFormMessages), useFormat()]
  const { target, workspace, dependsOn } = check
  return (
    <Facts
      items={[
        [m.kind, form.kinds[check.kind][0]],
        target !== '' && [m.target, <code key="target">{target}</code>],
        [m.schedule, m.every(format.duration(check.intervalMs), format.duration(check.timeoutMs))],
        workspace !== undefined && [m.workspace, workspace],
        dependsOn.length > 0 && [m.dependsOn, dependsOn.join(', ')],
      ]}
    />
  )
}

export function CheckPanel({ check, open, onClose }: { check: CheckDetail; open: Open; onClose(): void }) {
  const [m, kit, format] = [useMessages(checksPageMessages), useMessages(kitMessages), useFormat()]
  const [spanMs, setSpanMs] = useState(
    check.intervalMs < 10_000 ? 15 * MINUTE : check.intervalMs <= MINUTE ? HOUR : 6 * HOUR,
  )

  const past = useQuery(
    'history.checks',
    { keys: [check.key], range: { spanMs }, points: POINTS },
    { topics: ['checks'], throttleMs: chartThrottleMsFor(spanMs), pollMs: pollMsFor(spanMs) },
  )
  const [history] = past.data?.checks ?? []
  const { key, state, link, question, expectations } = check
  const title = (
    <span className="row">
      <StatusMark tone={CHECK_TONES[state]} label="" size={16} />
      {check.id}
      {check.unstable && <Badge tone="warning">{m.unstable}</Badge>}
    </span>
  )

  return (
    <Dialog size="side" title={title} onClose={onClose} footer={<Footer check={check} open={open} />}>
      {/* The focus starts here, not on a button that approves something. */}
      <div className="stack check-panel" data-stale={check.lost || undefined} tabIndex={-1}>
        {check.description && <p className="muted wrap">{check.description}</p>}
        {question ? <Question question={question} checkKey={key} /> : <Reasons state={state} reasons={check.reasons} />}
        <StatStrip>
          <Stat label={m.stateFor(kit.checkState[state])} value={<Elapsed since={check.since} />} />
          <Stat
            label={m.lastRun}
            value={<Age at={check.observedAt} />}
            detail={check.durationMs !== null && m.took(format.duration(check.durationMs))}
          />
          {link && (
            <Stat
              label={m.latency}
              value={format.duration(link.latencyMs)}
              detail={m.worst(format.duration(link.maxLatencyMs))}
            />
          )}
          {link && (
            <Stat
              label={m.loss}
              value={format.percent(link.loss)}
              detail={m.ofLastRuns(link.runs)}
              tone={link.loss > 0 ? 'warning' : undefined}
            />
          )}
        </StatStrip>
        <About check={check} />
        {expectations.length > 0 && (
          <section className="stack">
            <h3>{m.thresholds}</h3>
            <Thresholds expectations={expectations} />
          </section>
        )}
        <section className="stack">
          <div className="row-wrap">
            <h3 className="grow">{m.history}</h3>
            <RangePicker value={spanMs} onChange={setSpanMs} />
            <ExportChecks keys={[key]} spanMs={spanMs} />
          </div>
          <Loaded query={past}>
            {(frame) =>
              history && (
                <>
                  <p>
                    <span className="muted">{m.uptime}</span> <b>{format.percent(history.uptime)}</b>{' '}
                    <span className="muted">· {m.runCount(history.runs)}</span>
                  </p>
                  <StateStrip frame={frame} states={history.states} />
                  <CheckCharts check={check} frame={frame} history={history} />
                </>
              )
            }
          </Loaded>
        </section>
        {Object.keys(check.data).length > 0 && (
          <details className="check-more">
            <summary>{m.data}</summary>
            <CodeBlock>{JSON.stringify(check.data, null, 2)}</CodeBlock>
          </details>
        )}
      </div>
    </Dialog>
  )
}
