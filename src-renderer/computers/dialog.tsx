import { KeyRound, PlugZap } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { ComputerDraft, ComputerTrial } from '#shared/api/computers'
import { isSameJson } from '#shared/input/edit/merge'
import { checksFormMessages } from '#shared/messages/checks-form'
import { computersPageMessages } from '#shared/messages/computers-page'
import { kitMessages } from '#shared/messages/dashboard-kit'
import type { Draft as Fields } from '../checks/form/draft'
import { FieldGrid } from '../checks/form/field-grid'
import { useIssues } from '../checks/form/issues'
import { useAction, useTask } from '../store/action'
import { useCall } from '../store/hub'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { Notice } from '../ui/feedback'
import { Field, Segmented, TextInput } from '../ui/form'
import { draftOf, fieldsOf, rowOf, WAY_FIELDS, withCommand } from './draft'
import type { Draft, Way } from './draft'
import { Remedy } from './trouble'
import '../checks/checks.css'

const WAYS: Way[] = ['ssh', 'local']

interface OutcomeProps {
  trial: ComputerTrial
  onAccept(token: string): void
  onCommand(command: string[]): void
}

function Outcome({ trial: { found, trouble }, onAccept, onCommand }: OutcomeProps) {
  const m = useMessages(computersPageMessages)
  if (!trouble) {
    return (
      found && (
        <Notice tone="ok" title={m.found(found.hostname, found.version)}>
          {found.mismatch}
        </Notice>
      )
    )
  }
  const { question, command } = trouble
  return (
    <Notice tone={question ? 'waiting' : 'warning'} title={question?.title ?? trouble.text}>
      <Remedy trouble={question ? { ...trouble, fix: m.compareKey } : trouble}>
        {question && (
          // Keyed, so that a button with the focus is never reused for another fingerprint.
          <Button key={question.token} icon={KeyRound} onClick={() => onAccept(question.token)}>
            {question.action}
          </Button>
        )}
        {command && <Button onClick={() => onCommand(command)}>{m.useCommand}</Button>}
      </Remedy>
    </Notice>
  )
}

/** Tries a row. A new trial, or closing the dialog, ends the one before. */
function useTrial() {
  const call = useCall()
  const running = useRef<AbortController>(undefined)
  const [last, setLast] = useState<{ row: ComputerDraft; trial?: ComputerTrial }>()
  useEffect(() => () => running.current?.abort(), [])
  const task = useTask(
    async (row: ComputerDraft, accept?: string) => {
      running.current?.abort()
      running.current = new AbortController()
      setLast({ row })
      const trial = await call('computers.try', { ...row, accept }, running.current.signal)
      setLast({ row, trial })
      return trial
    },
    { inline: true },
  )
  return { ...task, last, stop: () => running.current?.abort() }
}

function ComputerForm({ opened, replaces, onClose }: { opened: Draft; replaces?: string; onClose(): void }) {
  const [m, form, kit] = [useMessages(computersPageMessages), useMessages(checksFormMessages), useMessages(kitMessages)]
  const [draft, setDraft] = useState(opened)
  const { body, setIssues, errorOf, errorsBeside } = useIssues()
  const [trying, saving] = [useTrial(), useAction('computers.save', { inline: true })]
  const result = useRef<HTMLOutputElement>(null)
  const { way } = draft
  const row = rowOf(draft, replaces)
  // A trial says nothing of a row that has been changed since.
  const trial = isSameJson(trying.last?.row, row) ? trying.last?.trial : undefined
  useEffect(() => {
    if (trial) result.current?.scrollIntoView({ block: 'nearest' })
  }, [trial])

  function change(next: Draft) {
    trying.stop()
    setDraft(next)
  }
  function isSound(answer: { result: { mistakes: Record<string, string> } } | undefined) {
    const mistakes = Object.entries(answer?.result.mistakes ?? {})
    setIssues(mistakes.map(([key, message]) => ({ path: key ? [key] : [], message })))
    return !!answer && mistakes.length === 0
  }
  async function tryIt(tried: Draft, accept?: string) {
    setDraft(tried)
    const answer = await trying.run(rowOf(tried, replaces), accept)
    return isSound(answer) && !answer?.result.trouble
  }
  /** It is tried first. One that is off, or that has just been seen to fail, is saved as it is. */
  async function save() {
    if (trying.pending || saving.pending) return
    const needsTrial = row.values.enabled !== false && !trial?.found && !trial?.trouble
    if ((!needsTrial || (await tryIt(draft))) && isSound(await saving.run(row))) onClose()
  }

  const grid = {
    draft: draft.fields[way],
    errorOf,
    onChange: (fields: Fields) => change({ ...draft, fields: { ...draft.fields, [way]: fields } }),
  }
  const kept = fieldsOf(way).filter(({ key }) => row.keep.includes(key))
  const errors = [...errorsBeside(['id', ...fieldsOf(way).map(({ key }) => key)]), trying.error, saving.error]
  const footer = (
    <>
      <Button icon={PlugZap} pending={trying.pending} onClick={() => tryIt(draft)}>
        {trying.pending ? m.trying : m.tryIt}
      </Button>
      <span className="grow" />
      <Button onClick={onClose}>{kit.cancel}</Button>
      <Button type="submit" variant={trial?.trouble ? 'default' : 'primary'} pending={saving.pending}>
        {trial?.trouble ? m.saveAnyway : kit.save}
      </Button>
    </>
  )
  return (
    <Dialog
      title={replaces === undefined ? m.add : m.editTitle(replaces)}
      isChanged={!isSameJson(row, rowOf(opened, replaces))}
      footer={footer}
      onSubmit={save}
      onClose={onClose}
    >
      <div ref={body} className="stack">
        <Field label={m.name} hint={m.nameHint} error={errorOf('id')}>
          <TextInput
            placeholder={way === 'ssh' ? 'build' : 'wsl'}
            value={draft.id}
            onChange={(id) => change({ ...draft, id })}
          />
        </Field>
        <div className="check-kind">
          <span className="row-list-label">{m.way}</span>
          <Segmented
            label={m.way}
            value={way}
            options={WAYS.map((value) => ({ value, label: m.ways[value] }))}
            onChange={(chosen) => {
              change({ ...draft, way: chosen })
              setIssues([])
            }}
          />
          <p className="field-note">{m.wayHints[way]}</p>
        </div>
        <FieldGrid specs={WAY_FIELDS[way].main} {...grid} />
        {kept.length > 0 && (
          <div className="row">
            <p className="field-note grow">{m.kept(kept.map(({ label }) => form.fields[label][0]).join(', '))}</p>
            <Button small onClick={() => change({ ...draft, hidden: [] })}>
              {m.forget}
            </Button>
          </div>
        )}
        <details className="check-more">
          <summary>{form.more}</summary>
          <FieldGrid specs={WAY_FIELDS[way].more} {...grid} />
        </details>
        <output ref={result} className="stack computer-trial">
          {errors.map(
            (error) =>
              error && (
                <Notice key={error} tone="critical">
                  {error}
                </Notice>
              ),
          )}
          {trial && (
            <Outcome
              trial={trial}
              onAccept={(token) => tryIt(draft, token)}
              onCommand={(command) => tryIt(withCommand(draft, command))}
            />
          )}
        </output>
      </div>
    </Dialog>
  )
}

export const AddComputer = ({ onClose }: { onClose(): void }) => <ComputerForm opened={draftOf()} onClose={onClose} />

export function EditComputer({ id, onClose }: { id: string; onClose(): void }) {
  const m = useMessages(computersPageMessages)
  const { data, error } = useQuery('computers.get', { id }, { topics: [] })
  if (data) return <ComputerForm opened={draftOf(data.values, data.hidden)} replaces={id} onClose={onClose} />
  return (
    error && (
      <Dialog title={m.editTitle(id)} size="small" onClose={onClose}>
        <Notice tone="critical">{error}</Notice>
      </Dialog>
    )
  )
}
