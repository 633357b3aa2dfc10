import { useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useState } from 'react'
import type { KeyboardEvent, ReactNode, SyntheticEvent } from 'react'
import { leastWidthOf, placesOf, useNarrowerThan } from './table-layout'

export interface Column<Row> {
  header: string
  cell(row: Row): ReactNode
  /** Pixels or a percentage. Columns with none share the rest. */
  width?: number | string
  align?: 'end'
  /** The header is for screen readers only, as over a mark or a menu. */
  quiet?: boolean
  /** Dropped when the table is narrow. */
  optional?: boolean
}

interface TableProps<Row> {
  label: string
  columns: (Column<Row> | false)[]
  rows: readonly Row[]
  rowKey(row: Row): string | number
  /** Makes rows open on a click or Enter. They are one stop for Tab, and the arrow keys move between them. */
  onOpen?: NoInfer<(row: Row) => void>
  selected?: string | number | null
  /** It scrolls within this height, and then draws only the rows in view. */
  maxHeight?: number | string
  /** The last rows have come into view: time for the next page. */
  onEndReached?(): void
  /** Shown in place of a table with no rows. */
  empty?: ReactNode
}

const ROW_HEIGHT = 34
/** Up to here every row is drawn, so that Find in the page works. */
const MAX_PLAIN_ROWS = 60

const isOnRowItself = ({ target, currentTarget }: SyntheticEvent) =>
  target instanceof Element && currentTarget.contains(target) && !target.closest('a, button, input, select, dialog')

function onRowKey(event: KeyboardEvent<HTMLElement>, open: () => void) {
  const { key, target, currentTarget: row } = event
  if (target !== row || !['Enter', 'ArrowUp', 'ArrowDown'].includes(key)) return
  // Otherwise Enter would also press the first button of a dialog that it opens.
  event.preventDefault()
  if (key === 'Enter') return open()
  const neighbour = key === 'ArrowUp' ? row.previousElementSibling : row.nextElementSibling
  if (neighbour instanceof HTMLElement) neighbour.focus()
}

export function Table<Row>(props: TableProps<Row>) {
  const { label, rows, rowKey, onOpen, selected, maxHeight, onEndReached, empty } = props
  const columns = props.columns.filter((column) => column !== false)
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null)
  const isStacked = useNarrowerThan(scroller, leastWidthOf(columns))
  const places = placesOf(columns)
  const [focused, setFocused] = useState<string | number>()
  // oxlint-disable-next-line react/incompatible-library -- Its functions are used here only, and never memoized.
  const virtualizer = useVirtualizer({
    count: rows.length,
    enabled: maxHeight !== undefined && rows.length > 0,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  })
  const items = virtualizer.getVirtualItems()
  const virtual = maxHeight !== undefined && rows.length > MAX_PLAIN_ROWS
  const first = virtual ? (items[0]?.index ?? 0) : 0
  const shown = virtual ? rows.slice(first, first + items.length) : rows
  const atEnd = items.at(-1)?.index === rows.length - 1
  useEffect(() => {
    if (atEnd) onEndReached?.()
  }, [atEnd, onEndReached])

  if (!rows.length && empty) return empty
  const tabStop = shown.find((row) => rowKey(row) === focused) ?? shown[0]
  const cellProps = ({ align, optional }: Column<Row>) => ({ 'data-align': align, 'data-optional': optional })
  const padding = {
    paddingTop: items[0]?.start,
    paddingBottom: virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0),
  }
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
    <div ref={setScroller} className="table" style={{ maxHeight }} tabIndex={maxHeight && !onOpen ? 0 : undefined}>
      <table data-stacked={isStacked || undefined} aria-label={label} aria-rowcount={rows.length + 1}>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col" style={{ width: column.width }} {...cellProps(column)}>
                <span className={column.quiet ? 'sr-only' : undefined}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {virtual && <tr aria-hidden style={{ height: padding.paddingTop }} />}
          {shown.map((row, offset) => (
            <tr
              key={rowKey(row)}
              ref={virtual ? virtualizer.measureElement : undefined}
              data-index={first + offset}
              aria-rowindex={first + offset + 2}
              aria-current={rowKey(row) === selected || undefined}
              tabIndex={onOpen && (row === tabStop ? 0 : -1)}
              onFocus={onOpen && (() => setFocused(rowKey(row)))}
              onClick={onOpen && ((event) => isOnRowItself(event) && onOpen(row))}
              onKeyDown={onOpen && ((event) => onRowKey(event, () => onOpen(row)))}
            >
              {columns.map((column, index) => (
                <td key={index} data-place={places[index]} data-label={column.header} {...cellProps(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
          {virtual && <tr aria-hidden style={{ height: padding.paddingBottom }} />}
        </tbody>
      </table>
    </div>
  )
}
