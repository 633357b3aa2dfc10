import { ArrowDown, ArrowUp } from 'lucide-react'
import { useState } from 'react'
import type { BoardOptions, CardId } from '#shared/config/board'
import { sandboxMessages } from '#shared/messages/dashboard-sandbox'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { IconButton } from '../ui/button'
import { Dialog, SaveButtons } from '../ui/dialog'
import { Checkbox, Field, Select } from '../ui/form'
import { useFormat } from '../ui/format'
import { CARDS } from './cards'

const REFRESH_CHOICES = [0, 1000, 1500, 3000, 5000, 30_000]

export function CustomizeDialog({ options, onClose }: { options: BoardOptions; onClose(): void }) {
  const m = useMessages(sandboxMessages)
  const format = useFormat()
  const save = useAction('activity.setOptions')
  const [refreshMs, setRefreshMs] = useState(options.refreshMs)
  const [rows, setRows] = useState(() =>
    [...new Set([...options.enabled, ...(Object.keys(CARDS) as CardId[])])].map((id) => ({
      id,
      shown: options.enabled.includes(id),
    })),
  )

  function move(from: number, to: number) {
    const [moved, displaced] = [rows[from], rows[to]]
    if (moved && displaced) setRows(rows.with(from, displaced).with(to, moved))
  }

  // Only what was changed here is sent, as the file may have changed since.
  const [opened] = useState(options)
  const enabled = rows.filter(({ shown }) => shown).map(({ id }) => id)
  const changes = {
    ...(refreshMs !== opened.refreshMs && { refreshMs }),
    ...(enabled.join() !== opened.enabled.join() && { enabled }),
  }

  async function submit() {
    if (await save.run(changes)) onClose()
  }

  const footer = <SaveButtons pending={save.pending} onCancel={onClose} />
  return (
    <Dialog
      title={m.customize}
      onClose={onClose}
      onSubmit={submit}
      isChanged={Object.keys(changes).length > 0}
      footer={footer}
    >
      <Field label={m.refresh} inline>
        <Select
          value={refreshMs}
          onChange={setRefreshMs}
          options={[...new Set([...REFRESH_CHOICES, options.refreshMs])].map((ms) => ({
            value: ms,
            label: ms ? m.refreshEvery(format.duration(ms)) : m.refreshLive,
          }))}
        />
      </Field>
      <ul className="card-choices" aria-label={m.cardsTitle}>
        {rows.map(({ id, shown }, index) => {
          const { title, hint } = m.cards[id]
          return (
            <li key={id} className="row">
              <Checkbox value={shown} onChange={(value) => setRows(rows.with(index, { id, shown: value }))}>
                {title}
              </Checkbox>
              <span className="muted small grow">{hint}</span>
              <IconButton small icon={ArrowUp} label={m.moveUp(title)} onClick={() => move(index, index - 1)} />
              <IconButton small icon={ArrowDown} label={m.moveDown(title)} onClick={() => move(index, index + 1)} />
            </li>
          )
        })}
      </ul>
    </Dialog>
  )
}
