import { Plus, X } from 'lucide-react'
import { type ReactNode, useId, useRef } from 'react'
import { flushSync } from 'react-dom'
import type { Rule } from '#shared/checks/fields'
import { checksFormMessages } from '#shared/messages/checks-form'
import { useMessages } from '../../store/language'
import { Button, IconButton } from '../../ui/button'
import { Select, TextArea, TextInput } from '../../ui/form'
import type { Pair, RuleRow } from './draft'
import { withOperator } from './suggest-rule'

interface ListProps<Row> {
  rows: Row[]
  onChange(rows: Row[]): void
  error: string | undefined
}

interface RowListProps<Row> extends ListProps<Row> {
  label: string
  hint: string | undefined
  addLabel: string
  blank: Row
  children(row: Row, change: (row: Row) => void): ReactNode
}

function RowList<Row>({ label, hint, error, addLabel, rows, blank, onChange, children }: RowListProps<Row>) {
  const m = useMessages(checksFormMessages)
  const note = error ?? hint
  const list = useRef<HTMLFieldSetElement>(null)
  function add() {
    flushSync(() => onChange([...rows, blank]))
    list.current?.lastElementChild?.querySelector<HTMLElement>('.input')?.focus()
  }
  return (
    <fieldset ref={list} className="row-list" aria-label={label}>
      <div className="row">
        <span className="row-list-label">{label}</span>
        <span className="grow field-note" role={error && 'alert'}>
          {note}
        </span>
        <Button small variant="ghost" icon={Plus} aria-label={addLabel} onClick={add}>
          {m.add}
        </Button>
      </div>
      {rows.map((row, index) => (
        <div key={index} className="row">
          {children(row, (changed) => onChange(rows.with(index, changed)))}
          <IconButton small icon={X} label={m.removeRow} onClick={() => onChange(rows.toSpliced(index, 1))} />
        </div>
      ))}
    </fieldset>
  )
}

export function PairList({
  valueLabel,
  ...list
}: ListProps<Pair> & { label: string; hint?: string; valueLabel: string }) {
  const m = useMessages(checksFormMessages)
  return (
    <RowList<Pair> hint={undefined} {...list} addLabel={m.addRow(list.label)} blank={['', '']}>
      {([name, value], change) => (
        <>
          <TextInput
            mono
            aria-label={m.name}
            placeholder={m.name}
            value={name}
            onChange={(text) => change([text, value])}
          />
          <TextInput
            mono
            aria-label={valueLabel}
            placeholder={valueLabel}
            value={value}
            onChange={(text) => change([name, text])}
          />
        </>
      )}
    </RowList>
  )
}

/** A box for each argument, for a command with one that has several lines, is empty, or ends in a space. */
export function ArgumentList(list: ListProps<string> & { label: string }) {
  const m = useMessages(checksFormMessages)
  return (
    <RowList<string> {...list} hint={m.argumentsHint} addLabel={m.addRow(list.label)} blank="">
      {(argument, change) => (
        <TextArea
          aria-label={m.argument}
          rows={Math.min(10, argument.split('\n').length)}
          value={argument}
          onChange={change}
        />
      )}
    </RowList>
  )
}

export function RuleList({ paths, ...list }: ListProps<RuleRow> & { paths: string[] }) {
  const m = useMessages(checksFormMessages)
  const pathsId = useId()
  const operators = Object.entries(m.operators).map(([value, label]) => ({ value: value as keyof Rule, label }))
  return (
    <>
      <RowList<RuleRow>
        {...list}
        label={m.rules}
        hint={m.rulesHint}
        addLabel={m.addRule}
        blank={{ path: '', operator: 'max', value: '' }}
      >
        {(row, change) => (
          <>
            <TextInput
              mono
              aria-label={m.path}
              placeholder={m.path}
              list={pathsId}
              value={row.path}
              onChange={(path) => change({ ...row, path })}
            />
            <Select
              aria-label={m.operator}
              // oxlint-disable-next-line jsx-a11y/no-autofocus -- The direction of a suggested rule is a guess.
              autoFocus={row.seen !== undefined}
              options={operators}
              value={row.operator}
              onChange={(operator) => change(withOperator(row, operator))}
            />
            <TextInput
              mono
              aria-label={m.value}
              placeholder={m.value}
              value={row.value}
              onChange={(value) => change({ ...row, value })}
            />
          </>
        )}
      </RowList>
      <datalist id={pathsId}>
        {paths.map((path) => (
          <option key={path}>{path}</option>
        ))}
      </datalist>
    </>
  )
}
