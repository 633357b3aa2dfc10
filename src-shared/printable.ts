/** Control characters and the marks that reorder text, with which a device or a tool could repaint a terminal. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu

const escaped = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`

/** One line that shows exactly what the text holds. */
export const printable = (text: string): string => text.replace(UNPRINTABLE, escaped)
