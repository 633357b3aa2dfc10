import { useEffect, useRef, useState } from 'react'
import { useUnreached } from '../store/computer'
import { Button, IconButton } from './button'
import type { ButtonProps } from './button'
import { onRowsShifted } from './held-rows'
import { isStill, SETTLE_MS } from './pointer'

interface SteadyProps extends Omit<ButtonProps, 'ref'> {
  label: string
  iconOnly?: boolean
}

/** From the top of the page, however it is scrolled. */
const topOf = (element: Element | null): number =>
  element instanceof HTMLElement ? element.offsetTop + topOf(element.offsetParent) : 0

/**
 * A button for acting on one row among others. It takes no press until it has stood, with this label and in this
 * place, for long enough that the press can be meant for it.
 */
export function SteadyButton({ label, iconOnly, icon, onClick, children, ...rest }: SteadyProps) {
  const ref = useRef<HTMLButtonElement>(null)
  const [moves, setMoves] = useState(0)
  const [settled, setSettled] = useState<string>()
  const standing = `${moves} ${label}`
  const unreached = useUnreached()
  const isReady = settled === standing

  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, standing)
    return () => {
      clearTimeout(timer)
      setSettled(undefined)
    }
  }, [standing])

  useEffect(() => {
    let top = topOf(ref.current)
    return onRowsShifted(() => {
      const before = top
      top = topOf(ref.current)
      if (top !== before) setMoves((count) => count + 1)
    })
  }, [])

  const props: ButtonProps = {
    ...rest,
    ref,
    disabled: rest.disabled || unreached !== undefined,
    'aria-disabled': !isReady || undefined,
    onClick: (event) => (isReady ? onClick?.(event) : event.preventDefault()),
    onPointerEnter: ({ nativeEvent }) => isStill(nativeEvent) && setMoves(moves + 1),
  }
  return iconOnly && icon ? (
    <IconButton data-steady {...props} icon={icon} label={label} />
  ) : (
    <Button data-steady {...props} icon={icon}>
      {label}
      {children}
    </Button>
  )
}
