import { OctagonX } from 'lucide-react'
import { useState } from 'react'
import { stopActionSchema } from '#shared/config/stop-action'
import { isSameJson } from '#shared/input/edit/merge'
import { parseTyped } from '#shared/input/parse-typed'
import type { Issue } from '#shared/input/problem'
import { checksFormMessages } from '#shared/messages/checks-form'
import { interlockMessages } from '#shared/messages/interlocks'
import type { Draft as FieldsDraft } from '../checks/form/draft'
import { FieldGrid } from '../checks/form/field-grid'
import { useAction } from '../store/action'
import { useLanguage, useMessages } from '../store/language'
import { Button } from '../ui/button'
import { Notice } from '../ui/feedback'
import { Segmented } from '../ui/form'
import { type Draft, stopDraftOf, stopOf } from './draft'
import { STOP_FIELDS, type StopKind } from './stop-fields'

interface StopProps {
  draft: Draft
  /** The interlock whose saved secrets stand behind the masked ones. */
  savedId: string | undefined
  errorOf(key: string): string | undefined
  onChange(draft: Draft): void
  onIssues(issues: Issue[]): void
}

function StopFields({ kind, draft, savedId, errorOf, onChange, onIssues }: StopProps & { kind: StopKind }) {
  const [m, form, language] = [useMessages(interlockMessages), useMessages(checksFormMessages), useLanguage()]
  const test = useAction('devices.tryStop', { inline: true })
  const [tried, setTried] = useState<{ stop: unknown; result?: { error: string | null; durationMs: number } }>()
  const stop = stopOf(draft)

  async function runTest() {
    setTried(undefined)
    const parsed = parseTyped(stopActionSchema, stop, language)
    onIssues(parsed.ok ? [] : parsed.issues.map(({ path, message }) => ({ path: ['stop', ...path], message })))
    if (parsed.ok) setTried({ stop, ...(await test.run({ stop: parsed.value, id: savedId })) })
  }
  // A result says nothing of an action that has been changed since.
  const shown = isSameJson(tried?.stop, stop) ? tried : undefined
  const error = shown && (shown.result ? shown.result.error : test.error)
  const grid = {
    draft: stopDraftOf(draft, kind),
    errorOf: (key: string) => errorOf(`stop.${key}`),
    onChange: (fields: FieldsDraft) => onChange({ ...draft, stops: { ...draft.stops, [kind]: fields } }),
  }
  return (
    <>
      <FieldGrid specs={STOP_FIELDS[kind].main} {...grid} />
      <details className="check-more">
        <summary>{form.more}</summary>
        <FieldGrid specs={STOP_FIELDS[kind].more} {...grid} />
      </details>
      <div className="row-wrap">
        <Button icon={OctagonX} pending={test.pending} aria-describedby="test-stop-hint" onClick={runTest}>
          {m.testStop}
        </Button>
        <span id="test-stop-hint" className="field-note">
          {m.testStopHint}
        </span>
      </div>
      <output className="interlock-result">
        {error && <Notice tone="critical">{m.stopFailed(error)}</Notice>}
        {!error && shown?.result && <Notice tone="ok">{m.stopRan(shown.result.durationMs)}</Notice>}
      </output>
    </>
  )
}

export function StopSection(props: StopProps) {
  const m = useMessages(interlockMessages)
  const { draft, onChange, onIssues } = props
  const kinds = Object.entries(m.stopKinds).map(([value, label]) => ({ value: value as Draft['stopKind'], label }))
  return (
    <fieldset className="interlock-part" aria-label={m.stopAction}>
      <div className="check-kind">
        <span className="row-list-label">{m.stopAction}</span>
        <Segmented
          label={m.stopAction}
          value={draft.stopKind}
          options={kinds}
          onChange={(stopKind) => {
            onChange({ ...draft, stopKind })
            onIssues([])
          }}
        />
        <div className="field-note">
          <p>{draft.stopKind === 'none' ? m.noStopHint : m.stopHint}</p>
          <p>{m.watchdog}</p>
        </div>
      </div>
      {draft.stopKind !== 'none' && <StopFields kind={draft.stopKind} {...props} />}
    </fieldset>
  )
}
