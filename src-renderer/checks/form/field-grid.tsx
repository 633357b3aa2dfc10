import type { Metric } from '#shared/checks/kinds/hardware'
import { checksFormMessages } from '#shared/messages/checks-form'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { SEVERITIES } from '#shared/severity'
import { useMessages } from '../../store/language'
import { Checkbox, Field, SecretInput, Select, TextArea, TextInput } from '../../ui/form'
import { type Draft, type Entry, entryOf, type Pair } from './draft'
import type { FieldSpec } from './field-table'
import { ArgumentList, PairList } from './row-lists'

interface ControlProps {
  spec: FieldSpec
  entry: Entry
  error: string | undefined
  onChange(entry: Entry): void
}

function Metrics({ entry, error, onChange }: ControlProps) {
  const m = useMessages(checksFormMessages)
  const names: Record<Metric, string> = m.metrics
  const chosen = entry as string[]
  const toggle = (metric: string, on: boolean) =>
    Object.keys(names).filter((name) => (name === metric ? on : chosen.includes(name)))
  return (
    <fieldset className="row-list" aria-label={m.fields.metrics[0]}>
      <span className="row-list-label">{m.fields.metrics[0]}</span>
      <div className="check-metrics">
        {Object.entries(names).map(([metric, name]) => (
          <Checkbox
            key={metric}
            value={chosen.includes(metric)}
            // An empty list would mean the default four.
            disabled={chosen.join() === metric}
            onChange={(on) => onChange(toggle(metric, on))}
          >
            {name}
          </Checkbox>
        ))}
      </div>
      {error && (
        <p className="field-note" role="alert">
          {error}
        </p>
      )}
    </fieldset>
  )
}

function TextControl({ spec: { type, placeholder }, entry, onChange }: ControlProps) {
  const kit = useMessages(kitMessages)
  const value = String(entry)
  if (type === 'severity') {
    const options = SEVERITIES.map((severity) => ({ value: severity as string, label: kit.status[severity] }))
    return <Select options={options} value={value.toLowerCase() || 'critical'} onChange={onChange} />
  }
  if (['long', 'shell', 'lines', 'argv'].includes(type)) {
    const rows = Math.min(10, Math.max(type === 'argv' ? 3 : 1, value.split('\n').length))
    return <TextArea rows={rows} placeholder={placeholder} value={value} onChange={onChange} />
  }
  if (type === 'secret') return <SecretInput value={value} onChange={onChange} />
  return (
    <TextInput
      inputMode={type === 'number' ? 'decimal' : undefined}
      placeholder={placeholder}
      value={value}
      onChange={onChange}
    />
  )
}

function Control(props: ControlProps) {
  const m = useMessages(checksFormMessages)
  const { spec, entry, error, onChange } = props
  const [label, hint] = m.fields[spec.label]
  if (spec.type === 'metrics') return <Metrics {...props} />
  if (spec.type === 'argv' && Array.isArray(entry))
    return <ArgumentList label={label} error={error} rows={entry as string[]} onChange={onChange} />
  if (spec.type === 'pairs') {
    const valueLabel = spec.key === 'fields' ? m.path : m.value
    return (
      <PairList
        label={label}
        hint={hint}
        valueLabel={valueLabel}
        error={error}
        rows={entry as Pair[]}
        onChange={onChange}
      />
    )
  }
  if (spec.type === 'flag') {
    return (
      <Checkbox value={entry === true} onChange={onChange}>
        {label}
      </Checkbox>
    )
  }
  return (
    <Field label={label} hint={hint} error={error}>
      <TextControl {...props} />
    </Field>
  )
}

interface FieldGridProps {
  specs: FieldSpec[]
  draft: Draft
  errorOf(key: string): string | undefined
  onChange(draft: Draft): void
}

export function FieldGrid({ specs, draft, errorOf, onChange }: FieldGridProps) {
  return (
    <div className="check-fields">
      {specs.map((spec) => (
        <div key={`${draft.kind} ${spec.key}`} data-type={spec.type} style={{ gridColumn: `span ${spec.span}` }}>
          <Control
            spec={spec}
            entry={entryOf(draft, spec)}
            error={errorOf(spec.key)}
            onChange={(entry) => onChange({ ...draft, entries: { ...draft.entries, [spec.key]: entry } })}
          />
        </div>
      ))}
    </div>
  )
}
