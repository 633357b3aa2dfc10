import type { KeyboardEvent } from 'react'

/** Safari ends the composition before this key arrives, and marks the key by its code alone. */
const IME_KEY_CODE = 229

/** For a text box: Enter sends, unless Shift is held or an input method is using it to pick its characters. */
export const sendOnEnter = (send: () => void) => (event: KeyboardEvent) => {
  const isComposing = event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE
  if (event.key !== 'Enter' || event.shiftKey || isComposing) return
  event.preventDefault()
  if (!event.repeat) send()
}
