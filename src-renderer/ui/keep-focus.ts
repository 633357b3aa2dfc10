const OVERLAY = 'dialog, [role=menu]'
const ROW = 'tr, li, article'
/** Enough for a menu, the dialog that it opened, and a question above that. */
const MAX_LAYERS = 5

/** Where the focus was, in the page or in one overlay. */
interface Place {
  overlay: Element | null
  /** The focused element, then what should take over from it, the nearest first. */
  heirs: Element[]
}

/** A row's neighbour or what holds the element, but never another button, which a stray Enter would press. */
function heirsOf(element: Element | null): Element[] {
  if (!element || element === document.body) return []
  const neighbours = element.matches(ROW) ? [element.nextElementSibling, element.previousElementSibling] : []
  return [
    element,
    ...neighbours.filter((row): row is Element => !!row?.matches(ROW)),
    ...heirsOf(element.parentElement),
  ]
}

const isUsable = (element: Element) => element.getBoundingClientRect().height > 0 && !element.matches(':disabled')

function takesFocus(heir: Element): boolean {
  // When a whole page has been replaced, the new one begins at its title.
  const target = heir.querySelector('h1') ?? heir
  if (!(target instanceof HTMLElement) || !isUsable(target)) return false
  if (target.tabIndex < 0 && !target.hasAttribute('tabindex')) {
    target.tabIndex = -1
    target.addEventListener('blur', () => target.removeAttribute('tabindex'), { once: true })
  }
  target.focus({ preventScroll: true })
  return document.activeElement === target
}

/** Keeps the keyboard's place when what has the focus goes: a row, an answered request, or the menu that opened a dialog. */
export function keepFocus(): void {
  let places: Place[] = []

  const observer = new MutationObserver(() => {
    const last = places.at(-1)?.heirs[0]
    const active = document.activeElement
    if (!last || (last.isConnected && !last.matches(':disabled')) || (active !== document.body && active !== last))
      return
    places = places.filter(({ overlay }) => overlay?.isConnected ?? true)
    const heirs = places.at(-1)?.heirs ?? []
    if (!heirs.some(takesFocus)) forget()
  })

  function forget() {
    places = []
    observer.disconnect()
  }

  addEventListener('pointerdown', forget, true)
  addEventListener('focusin', ({ target }) => {
    if (!(target instanceof Element) || !target.matches(':focus-visible')) return
    const overlay = target.closest(OVERLAY)
    const beneath = places.filter((place) => place.overlay !== overlay)
    places = [...beneath, { overlay, heirs: heirsOf(target) }].slice(-MAX_LAYERS)
    observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ['disabled'] })
  })
}
