import { type ReactNode, useState } from 'react'
import type { CheckDetail } from '#shared/api/checks'
import type { InterlockView } from '#shared/api/interlocks'
import { isSameJson, type Side } from '#shared/input/edit/merge'
import type { Issue } from '#shared/input/problem'
import { checksFormMessages } from '#shared/messages/checks-form'
import { interlockMessages } from '#shared/messages/interlocks'
import { commandsOf } from '#shared/rules/allowed-commands'
import { repeatedPairs } from '../checks/form/draft'
import { useIssues } from '../checks/form/issues'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { useConflicts } from '../ui/conflict-dialog'
import { Dialog, SaveButtons } from '../ui/dialog'
import { Notice } from '../ui/feedback'
import { Checkbox, Field, TextArea, TextInput } from '../ui/form'
import { useToast } from '../ui/toast'
import { type Draft, draftOf, ruleOf, stopDraftOf, textsOf, wrongLinesIn } from './draft'
import { NeededChecks } from './needed-checks'
import { STOP_FIELDS } from './stop-fields'
import { StopSection } from './stop-section'
import { TryBox } from './try-box'

const KEYS = ['id', 'programs', 'except', 'unless', 'graceSeconds', 'message']

const rowsFor = (text: string) => Math.min(8, Math.max(2, text.split('\n').length))

const Cell = ({ span, children }: { span: number; children: ReactNode }) => (
  <div style={{ gridColumn: `span ${span}` }}>{children}</div>
)

/** Patterns that the form cannot edit, and keeps. */
function Kept({ label, patterns }: { label: string; patterns: string[] }) {
  if (patterns.length === 0) return null
  return (
    <p className="field-note interlock-kept">
      {label}
      {patterns.map((pattern) => (
        <code key={pattern} className="truncate" title={pattern}>
          {pattern}
        </code>
      ))}
    </p>
  )
}

interface FormProps {
  /** As it was when the form opened, which is what its changes are counted from. */
  interlock?: InterlockView
  isInUse: boolean
  checks: CheckDetail[]
  shell: 'bash' | 'pwsh'
  onClose(): void
}

export function InterlockForm({ interlock, isInUse, checks, shell, onClose }: FormProps) {
  const [m, form, toast] = [useMessages(interlockMessages), useMessages(checksFormMessages), useToast()]
  const written = interlock?.written ?? {}
  const opened = interlock && { id: interlock.id, written }
  const [draft, setDraft] = useState(() => draftOf(written))
  const { body, setIssues, errorOf, errorsBeside } = useIssues()
  const save = useAction('interlocks.save', { inline: true })
  const conflicts = useConflicts()
  const rule = ruleOf(draft, written)
  const bind = <Key extends keyof Draft>(key: Key) => ({
    value: draft[key],
    onChange: (value: Draft[Key]) => setDraft({ ...draft, [key]: value }),
  })
  const { stopKind } = draft
  const stopSpecs = stopKind === 'none' ? [] : [...STOP_FIELDS[stopKind].main, ...STOP_FIELDS[stopKind].more]

  function ownIssues(): Issue[] {
    const repeats = stopKind === 'none' ? [] : repeatedPairs(stopDraftOf(draft, stopKind), stopSpecs)
    // A device is known by its interlock's name, and would lose its stop action with it.
    const isRenamed = draft.id.trim() !== draftOf(written).id
    return [
      ...(isInUse && isRenamed ? [{ path: ['id'], message: m.renameInUse }] : []),
      ...wrongLinesIn(draft, written).map((line) => ({ path: ['except'], message: m.notOneCommand(line) })),
      ...repeats.map(({ key, name }) => ({ path: ['stop', key], message: form.repeated(name) })),
    ]
  }
  async function submit(winner?: Side) {
    const issues = ownIssues()
    setIssues(issues)
    const result = issues.length === 0 && !save.pending && (await save.run({ opened, rule, winner }))?.result
    if (!result || conflicts.asks(result)) return
    if (result.issues.length > 0) return setIssues(result.issues)
    toast('ok', form.saved)
    onClose()
  }

  const stopKeys = stopSpecs.flatMap(({ key, type }) => (type === 'flag' ? [] : `stop.${key}`))
  const otherErrors = [...errorsBeside([...KEYS, ...stopKeys]), save.error].filter(Boolean)
  return (
    <Dialog
      size="large"
      title={interlock ? m.editTitle(interlock.id) : m.addTitle}
      onClose={onClose}
      onSubmit={submit}
      isChanged={!isSameJson(draft, draftOf(written))}
      above={conflicts.dialog(submit)}
      footer={<SaveButtons pending={save.pending} onCancel={onClose} />}
    >
      <div ref={body} className="stack check-form">
        {otherErrors.length > 0 && <Notice tone="critical">{otherErrors.join('; ')}</Notice>}
        <div className="check-fields">
          <Cell span={6}>
            <Field label={m.name} error={errorOf('id')}>
              <TextInput placeholder={interlock?.id ?? 'arm'} {...bind('id')} />
            </Field>
          </Cell>
          <Cell span={3}>
            <Field label={m.programs} hint={m.programsHint} error={errorOf('programs')}>
              <TextArea rows={rowsFor(draft.programs)} placeholder={'armctl\nros2 topic pub'} {...bind('programs')} />
            </Field>
            <Kept label={m.keptPatterns} patterns={[...textsOf(written.pattern), ...textsOf(written.match)]} />
          </Cell>
          <Cell span={3}>
            <Field label={m.allowed} hint={m.allowedHint} error={errorOf('except')}>
              <TextArea
                rows={rowsFor(draft.allowed)}
                placeholder={'armctl stop\narmctl status *'}
                {...bind('allowed')}
              />
            </Field>
            <Kept label={m.keptExceptions} patterns={textsOf(written.except).filter((one) => !commandsOf(one))} />
          </Cell>
          <Cell span={6}>
            <NeededChecks
              checks={checks}
              chosen={draft.unless}
              error={errorOf('unless')}
              onChange={bind('unless').onChange}
            />
          </Cell>
          <Cell span={2}>
            <Field label={m.grace} hint={m.graceHint} error={errorOf('graceSeconds')}>
              <TextInput inputMode="decimal" placeholder="0" {...bind('graceSeconds')} />
            </Field>
          </Cell>
          <Cell span={4}>
            <Field label={m.message} error={errorOf('message')}>
              <TextInput {...bind('message')} />
            </Field>
          </Cell>
          <Cell span={6}>
            <Checkbox {...bind('resume')}>{m.resume}</Checkbox>
          </Cell>
        </div>
        <StopSection draft={draft} savedId={interlock?.id} errorOf={errorOf} onChange={setDraft} onIssues={setIssues} />
        <TryBox opened={opened} rule={rule} shell={shell} />
      </div>
    </Dialog>
  )
}
