import { useEffect, useLayoutEffect, useRef, useState } from 'react'
import type { RefObject } from 'react'
import { createSignal } from '#shared/signal'
import { holdRows } from './hold-rows'
import type { HeldRow, Hold } from './hold-rows'
import { onPointerMoved, pointerNow } from './pointer'

/** A pointer that was left on a button keeps news out of the lists above it for no longer than this. */
const AIMING_MS = 3000
const FREE: Hold = { pinned: 0, isClosed: false }

const shifted = createSignal()
export const onRowsShifted = shifted.on

function holdOn(list: HTMLElement | null): Hold {
  const pointer = pointerNow()
  if (!pointer || !list) return FREE
  const { x, y, at, over } = pointer
  const { left, right, top, bottom } = list.getBoundingClientRect()
  if (x >= left && x <= right && y >= top && y <= bottom) {
    const above = [...list.querySelectorAll<HTMLElement>('[data-index]')].findLast(
      (row) => row.getBoundingClientRect().top <= y,
    )
    return { pinned: above ? Number(above.dataset.index) + 1 : 0, isClosed: false }
  }
  if (y < top || !over.closest('[data-steady], [data-index]')) return FREE
  return { pinned: Infinity, isClosed: over.closest('[data-steady]') !== null && performance.now() - at < AIMING_MS }
}

const layoutOf = (rows: HeldRow<unknown>[]) => rows.map(({ key, isGone }) => `${key} ${isGone}`).join('\n')

/**
 * A list in which nothing moves under the pointer: the row that it is on, and those above, keep their places until it
 * leaves. Put the ref on an element that is there even when the list is empty, and `data-index` on each row.
 */
export function useHeldRows<Row, List extends HTMLElement = HTMLDivElement>(
  rows: readonly Row[],
  keyOf: (row: Row) => string,
): [HeldRow<Row>[], RefObject<List | null>] {
  const ref = useRef<List>(null)
  const [hold, setHold] = useState(FREE)
  const wanted = rows.map((row) => ({ key: keyOf(row), row, isGone: false }))
  const [shown, setShown] = useState(wanted)
  const held = holdRows(shown, wanted, hold)
  const layout = layoutOf(held)
  if (layout !== layoutOf(shown)) setShown(held)

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    function look() {
      const next = holdOn(ref.current)
      setHold((last) => (last.pinned === next.pinned && last.isClosed === next.isClosed ? last : next))
      clearTimeout(timer)
      if (next.isClosed) timer = setTimeout(look, AIMING_MS)
    }
    const stop = onPointerMoved(look)
    return () => {
      stop()
      clearTimeout(timer)
    }
  }, [])

  // oxlint-disable-next-line react/exhaustive-effect-dependencies -- A new layout is the news.
  useLayoutEffect(() => shifted.emit(), [layout])
  return [held, ref]
}
