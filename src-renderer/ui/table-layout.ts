import { useLayoutEffect, useState } from 'react'

interface Sized {
  width?: number | string
  quiet?: boolean
  optional?: boolean
}

/** The least in which a name or a reason can be read. */
const LEAST_TEXT_WIDTH = 170

/** As in the style sheets. */
const NARROW_WINDOW = 640

const isText = ({ width }: Sized) => typeof width !== 'number'

/** Below this width, the columns of text would be squeezed. Optional columns have gone by then. */
export const leastWidthOf = (columns: Sized[]): number =>
  columns.reduce(
    (sum, { width, optional }) => sum + (optional ? 0 : typeof width === 'number' ? width : LEAST_TEXT_WIDTH),
    0,
  )

/** Where each cell goes when a row is stacked: marks and menus flank its first text, and the figures come last. */
export function placesOf(columns: Sized[]): ('mark' | 'title' | 'menu' | 'text' | 'figure')[] {
  const title = columns.findIndex((column) => isText(column) && !column.optional)
  return columns.map((column, index) => {
    if (index === title) return 'title'
    if (isText(column)) return 'text'
    return column.quiet ? (index < title ? 'mark' : 'menu') : 'figure'
  })
}

/** Whether the element has less than this width, or its whole window is narrow. */
export function useNarrowerThan(element: HTMLElement | null, width: number): boolean {
  const [isNarrow, setNarrow] = useState(false)
  useLayoutEffect(() => {
    if (!element) return undefined
    // With its scroll bar, which comes and goes with the layout.
    const observer = new ResizeObserver(() => setNarrow(element.offsetWidth < width || innerWidth < NARROW_WINDOW))
    observer.observe(element)
    return () => observer.disconnect()
  }, [element, width])
  return isNarrow
}
