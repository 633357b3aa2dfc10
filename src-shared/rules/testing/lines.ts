/** One command a line. `⏎` stands for a line break, and `´` for a backtick. */
export const lines = (text: TemplateStringsArray): string[] =>
  text.raw
    .join('')
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('´', '`'))
