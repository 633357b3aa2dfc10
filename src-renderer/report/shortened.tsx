import { useState } from 'react'
import type { ReactNode } from 'react'
import { reportMessages } from '#shared/messages/report'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'

interface Props<Item> {
  items: Item[]
  /** Those to show until the person asks for all. */
  first: Item[]
  /** What the report itself has left out. */
  note?: string | 0
  children(item: Item, index: number): ReactNode
}

export function Shortened<Item>({ items, first, note, children }: Props<Item>) {
  const m = useMessages(reportMessages)
  const [isWhole, setWhole] = useState(false)
  const shown = isWhole ? items : first
  const hasMore = shown.length < items.length
  return (
    <ul className="list">
      {shown.map(children)}
      {(hasMore || !!note) && (
        <li className="report-more">
          {hasMore && (
            <Button small onClick={() => setWhole(true)}>
              {m.page.showAll(items.length)}
            </Button>
          )}
          {!!note && <span className="muted small">{note}</span>}
        </li>
      )}
    </ul>
  )
}
