import { createSignal } from '#shared/signal'

/** Long enough for the second half of a double click, and for a person to see that something has changed. */
export const SETTLE_MS = 600
const SAME_SPOT_PX = 16
const CONTROLS = 'button, a, summary, label, tr, [role=menuitem]'

interface Spot {
  x: number
  y: number
  at: number
}

/** Where the pointer last moved to, or undefined while it is off the page. */
let pointer: (Spot & { over: Element }) | undefined
let lastClick: (Spot & { control: Element; name: string }) | undefined

const moved = createSignal()
export const onPointerMoved = moved.on
export const pointerNow = () => pointer

const spotOf = ({ clientX, clientY }: MouseEvent): Spot => ({ x: clientX, y: clientY, at: performance.now() })
const nameOf = (control: Element) => control.getAttribute('aria-label') ?? control.textContent

/** True for a `pointerenter` that came about because the page moved. */
export const isStill = (event: MouseEvent): boolean => event.clientX === pointer?.x && event.clientY === pointer.y

function swallow(event: Event) {
  event.preventDefault()
  event.stopPropagation()
}

/** The second half of a double click counts only on the very control that the first half pressed. */
function guardClick(event: MouseEvent) {
  const control = event.target instanceof Element && event.target.closest(CONTROLS)
  // A click that a key or a label makes has no count.
  if (!control || event.detail === 0) return
  const click = { ...spotOf(event), control, name: nameOf(control) }
  const first = lastClick
  if (first) {
    const isSteady = control.hasAttribute('data-steady')
    const isSame = first.control === control && first.name === click.name
    const isQuick = click.at - first.at < SETTLE_MS && Math.hypot(click.x - first.x, click.y - first.y) < SAME_SPOT_PX
    const isOnLabel = first.control.localName === 'label'
    if (event.detail > 1 ? isSteady || !(isSame || isOnLabel) : isSteady && isQuick && !isSame) return swallow(event)
  }
  lastClick = click
}

function guardKey(event: KeyboardEvent) {
  const makesLines = event.target instanceof HTMLTextAreaElement
  if (event.key === 'Enter' && event.repeat && !makesLines) swallow(event)
}

function follow(next: typeof pointer) {
  pointer = next
  moved.emit()
}

/** Follows the pointer, and keeps a double click or a held Enter from pressing a second thing anywhere on the page. */
export function guardPresses(): void {
  addEventListener('click', guardClick, true)
  addEventListener('keydown', guardKey, true)
  addEventListener(
    'pointermove',
    (event) => isStill(event) || follow({ ...spotOf(event), over: event.target as Element }),
  )
  document.documentElement.addEventListener('pointerleave', () => follow(undefined))
  document.addEventListener('visibilitychange', () => follow(undefined))
}
