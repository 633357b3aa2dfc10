import { Play } from 'lucide-react'
import { useState } from 'react'
import type { CheckDetail, WrittenCheck } from '#shared/api/checks'
import type { CheckKind } from '#shared/checks/status'
import type { Side } from '#shared/input/edit/merge'
import { checksFormMessages } from '#shared/messages/checks-form'
import { useAction } from '../../store/action'
import { useMessages } from '../../store/language'
import { useQuery } from '../../store/query'
import { Button } from '../../ui/button'
import { useConflicts } from '../../ui/conflict-dialog'
import { Dialog, SaveButtons } from '../../ui/dialog'
import { Notice } from '../../ui/feedback'
import { Segmented } from '../../ui/form'
import { useToast } from '../../ui/toast'
import { RenameNotice } from '../references'
import { leavesOf } from '../values'
import { definitionOf, type Draft, fieldsOf, isChanged, kindIn, repeatsIn, rulesOf, withKind } from './draft'
import { FieldGrid } from './field-grid'
import { COMMON_FIELDS, KIND_FIELDS, NAME_FIELDS } from './field-table'
import { useIssues } from './issues'
import { RuleList } from './row-lists'
import { ruleFor } from './suggest-rule'
import { type Trial, TrialView } from './trial-view'

const KINDS = Object.keys(KIND_FIELDS) as CheckKind[]

interface FormProps {
  /** The check that is being edited. */
  check?: CheckDetail
  written: WrittenCheck
  onClose(): void
}

function CheckForm({ check, written, onClose }: FormProps) {
  // As it was when the form opened, which is what its changes are counted from.
  const [opened] = useState(written)
  const [m, toast] = [useMessages(checksFormMessages), useToast()]
  const [draft, setDraft] = useState<Draft>({ written, kind: kindIn(written) ?? check?.kind ?? 'http', entries: {} })
  const { body, setIssues, errorOf, errorsBeside } = useIssues()
  const [tried, setTried] = useState<{ trial: Trial; draft: Draft }>()
  const trial = useAction('checks.trial', { inline: true })
  const save = useAction('checks.save', { inline: true })
  const conflicts = useConflicts()
  const definition = definitionOf(draft)

  function validRequest() {
    const repeats = repeatsIn(draft).map(({ key, name }) => ({ path: [key], message: m.repeated(name) }))
    setIssues(repeats)
    return repeats.length === 0 && { key: check?.key, definition, opened: check && opened }
  }
  async function runTrial() {
    const request = validRequest()
    const result = request && (await trial.run(request))?.result
    if (!result) return
    setTried(result.ok ? { trial: result, draft } : undefined)
    if (!result.ok) setIssues(result.issues)
  }
  async function submit(winner?: Side) {
    const request = !save.pending && validRequest()
    const result = request && (await save.run({ ...request, winner }))?.result
    if (!result || conflicts.asks(result)) return
    if (result.issues.length > 0) return setIssues(result.issues)
    toast('ok', m.saved)
    onClose()
  }

  const keysWithNotes = ['expect', ...fieldsOf(draft.kind).flatMap(({ key, type }) => (type === 'flag' ? [] : key))]
  const otherErrors = [...errorsBeside(keysWithNotes), save.error, trial.error].filter(Boolean)
  const grid = { draft, errorOf, onChange: setDraft }
  const { main, more } = KIND_FIELDS[draft.kind]
  const rules = rulesOf(draft)
  const paths = leavesOf(tried?.trial.data ?? check?.data ?? {}).map(([path]) => path)

  const footer = (
    <>
      <div className="grow">
        <Button icon={Play} pending={trial.pending} onClick={runTrial}>
          {m.trial}
        </Button>
      </div>
      <SaveButtons pending={save.pending} onCancel={onClose} />
    </>
  )
  return (
    <Dialog
      size="large"
      title={check ? m.editTitle(check.id) : m.addTitle}
      onClose={onClose}
      onSubmit={submit}
      isChanged={isChanged(draft, opened)}
      above={conflicts.dialog(submit)}
      footer={footer}
    >
      <div ref={body} className="stack check-form">
        {otherErrors.length > 0 && <Notice tone="critical">{otherErrors.join('; ')}</Notice>}
        <div className="check-kind">
          <Segmented
            label={m.kind}
            value={draft.kind}
            options={KINDS.map((value) => ({ value, label: m.kinds[value][0] }))}
            onChange={(kind) => {
              setDraft(withKind(draft, kind))
              setIssues([])
              setTried(undefined)
            }}
          />
          <p className="field-note">{m.kinds[draft.kind][1]}</p>
        </div>
        <FieldGrid specs={NAME_FIELDS} {...grid} />
        {check && definition.id !== opened.id && <RenameNotice checkKey={check.key} />}
        <FieldGrid specs={main} {...grid} />
        <RuleList
          rows={rules}
          paths={draft.kind === 'hardware' ? [...paths, 'running', 'listening'] : paths}
          error={errorOf('expect')}
          onChange={(rows) => setDraft({ ...draft, rules: rows })}
        />
        <details className="check-more">
          <summary>{m.more}</summary>
          <FieldGrid specs={[...more, ...COMMON_FIELDS]} {...grid} />
        </details>
        {tried && (
          <TrialView
            trial={tried.trial}
            isOutdated={tried.draft !== draft}
            onAddRule={(path, value) => setDraft({ ...draft, rules: [...rules, ruleFor(path, value)] })}
            onAccepted={runTrial}
          />
        )}
      </div>
    </Dialog>
  )
}

export const AddCheck = ({ onClose }: { onClose(): void }) => <CheckForm written={{}} onClose={onClose} />

export function EditCheck({ check, onClose }: { check: CheckDetail; onClose(): void }) {
  const m = useMessages(checksFormMessages)
  const written = useQuery('checks.definition', { key: check.key }, { topics: [] })
  if (written.data) return <CheckForm check={check} written={written.data} onClose={onClose} />
  return (
    written.error && (
      <Dialog size="small" title={m.editTitle(check.id)} onClose={onClose}>
        <Notice tone="critical">{written.error}</Notice>
      </Dialog>
    )
  )
}
