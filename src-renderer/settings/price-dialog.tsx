import { useState } from 'react'
import { MODEL_ALIASES } from '#shared/config/prices'
import type { Currency, PriceRow } from '#shared/config/prices'
import type { Side } from '#shared/input/edit/merge'
import { settingsMessages } from '#shared/messages/dashboard-settings'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { useConflicts } from '../ui/conflict-dialog'
import { Dialog, SaveButtons } from '../ui/dialog'
import { Notice } from '../ui/feedback'
import { Checkbox, Field, TextInput } from '../ui/form'
import { Grid } from '../ui/layout'
import { typedNumber } from './typed-number'

export const PRICE_KINDS = ['cacheHit', 'cacheMiss', 'output'] as const

export interface PriceEntry {
  row: Partial<PriceRow>
  /** Its place in the user's table. A built-in or new row has none. */
  index?: number
}

export function PriceDialog({
  entry: { row, index },
  currency,
  onClose,
}: {
  entry: PriceEntry
  currency: Currency
  onClose(): void
}) {
  const m = useMessages(settingsMessages).prices
  const edit = useAction('settings.editPrice', { inline: true })
  const [model, setModel] = useState(row.model ?? '')
  const [from, setFrom] = useState(row.from)
  const [keepsPeak, setKeepsPeak] = useState(true)
  const [submitted, setSubmitted] = useState(false)
  const [typed, setTyped] = useState({
    cacheHit: String(row.cacheHit ?? ''),
    cacheMiss: String(row.cacheMiss ?? ''),
    output: String(row.output ?? ''),
  })

  const aliases = MODEL_ALIASES.get(model.trim().toLowerCase())
  const conflicts = useConflicts()
  const opened = index === undefined ? undefined : row
  const prices = Object.fromEntries(PRICE_KINDS.map((kind) => [kind, typedNumber(typed[kind])]))
  const isChanged =
    model !== (row.model ?? '') ||
    from !== row.from ||
    !keepsPeak ||
    PRICE_KINDS.some((kind) => typed[kind] !== String(row[kind] ?? ''))

  async function write(changed?: Record<string, unknown>, winner?: Side) {
    const done = await edit.run({ opened, row: changed, winner })
    if (done && !conflicts.asks(done.result)) onClose()
  }

  function submit(winner?: Side) {
    setSubmitted(true)
    if (Object.values(prices).includes(null)) return
    const peak = keepsPeak ? row.peak : undefined
    void write({ model, from, currency: opened ? opened.currency : currency, ...prices, peak }, winner)
  }

  const footer = (
    <>
      {index !== undefined && (
        <>
          <Button variant="ghost" pending={edit.pending} onClick={() => write()}>
            {m.remove}
          </Button>
          <span className="grow" />
        </>
      )}
      <SaveButtons pending={edit.pending} onCancel={onClose} />
    </>
  )
  return (
    <Dialog
      title={row.output === undefined ? m.add : m.edit}
      onClose={onClose}
      onSubmit={submit}
      isChanged={isChanged}
      above={conflicts.dialog(submit)}
      footer={footer}
    >
      <Grid min={200}>
        <Field label={m.model} hint={aliases && m.alsoFor(aliases.join(', '))}>
          <TextInput required mono maxLength={200} value={model} onChange={setModel} />
        </Field>
        <Field label={m.from} hint={m.fromHint}>
          <TextInput type="date" value={from?.slice(0, 10) ?? ''} onChange={(day) => setFrom(day || undefined)} />
        </Field>
      </Grid>
      <Grid min={120}>
        {PRICE_KINDS.map((kind) => (
          <Field
            key={kind}
            label={m[kind]}
            error={submitted && typedNumber(typed[kind]) === null ? m.notANumber : undefined}
          >
            <TextInput
              inputMode="decimal"
              value={typed[kind]}
              onChange={(text) => setTyped({ ...typed, [kind]: text })}
            />
          </Field>
        ))}
      </Grid>
      {row.peak && (
        <Checkbox value={keepsPeak} onChange={setKeepsPeak}>
          {m.keepPeak(row.peak.factor)}
        </Checkbox>
      )}
      <p className="muted small">{`${m.unit} · ${currency} · ${m.overrides}`}</p>
      {edit.error && <Notice tone="critical">{edit.error}</Notice>}
    </Dialog>
  )
}
