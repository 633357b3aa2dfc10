import { useState } from 'react'
import type { CheckDetail } from '#shared/api/checks'
import { interlockMessages } from '#shared/messages/interlocks'
import { useMessages } from '../store/language'
import { Checkbox } from '../ui/form'
import { Badge } from '../ui/status'

interface NeededProps {
  checks: CheckDetail[]
  chosen: string[]
  error: string | undefined
  onChange(chosen: string[]): void
}

export function NeededChecks({ checks, chosen, error, onChange }: NeededProps) {
  const m = useMessages(interlockMessages)
  // Those that it needed lead, and stay in the list when they are cleared, even if they do not exist.
  const [first] = useState(chosen)
  const known = new Set(checks.map(({ id }) => id))
  const ids = [...new Set([...first, ...[...known].toSorted(), ...chosen])]
  const note = error ?? (ids.length === 0 && m.noChecksYet)
  return (
    <fieldset className="row-list" aria-label={m.checks}>
      <span className="row-list-label">{m.checks}</span>
      <div className="interlock-checks">
        {ids.map((id) => (
          <Checkbox
            key={id}
            value={chosen.includes(id)}
            onChange={(on) => onChange(on ? [...chosen, id] : chosen.filter((other) => other !== id))}
          >
            <span className="wrap">{id}</span>
            {!known.has(id) && <Badge tone="warning">{m.noSuchCheck}</Badge>}
          </Checkbox>
        ))}
      </div>
      {note && (
        <p className="field-note" role={error && 'alert'}>
          {note}
        </p>
      )}
    </fieldset>
  )
}
