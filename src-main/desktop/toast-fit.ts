/** Fewer than a toast's line holds at the usual text size, in letters of average width. */
const COLUMNS = 36

/** Broad letters must not push the end of a command out of sight. */
function widthOf(text: string): number {
  const broad = text.match(/[A-Zmw@%&#+<=>^~]/g)?.length ?? 0
  const beyondAscii = text.match(/[^ -~]/gu)?.length ?? 0
  return text.length + 0.8 * broad + 1.5 * beyondAscii
}

/** Words wrap whole, so any two lines of a wrapped text hold only a little more than one line's worth for sure. */
function linesFor(text: string): number {
  const width = widthOf(text)
  return width <= COLUMNS ? 1 : Math.ceil((2 * width) / COLUMNS) - 1
}

/** Whether a toast with room for so many lines surely shows all of this text. */
export const fitsToast = (text: string, lines: number): boolean =>
  text.split('\n').reduce((sum, line) => sum + linesFor(line), 0) <= lines

export interface ToastAbilities {
  buttons: boolean
  /** Of the body. */
  lines: number
}

/**
 * Electron has no buttons on Linux. On Windows their presses reach an app that is not from the Store only since a fix
 * within version 41. On macOS they show only for a signed app, and a toast without them still takes a click.
 */
export function toastAbilities(platform: NodeJS.Platform, electronVersion: string): ToastAbilities {
  if (platform === 'darwin') return { buttons: true, lines: 2 }
  return { buttons: platform === 'win32' && Number.parseInt(electronVersion) >= 42, lines: 4 }
}
