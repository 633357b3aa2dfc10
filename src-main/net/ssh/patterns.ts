const toRegExp = (pattern: string): RegExp =>
  new RegExp(
    `^${pattern
      .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
      .replace(/\*+/g, '.*')
      .replaceAll('?', '.')}$`,
    'i',
  )

/** OpenSSH's pattern lists: `*` and `?` are wildcards, and a matching `!pattern` overrules the rest. */
export function matchesPatterns(patterns: readonly string[], text: string): boolean {
  const matching = patterns.filter((pattern) => toRegExp(pattern.replace(/^!/, '')).test(text))
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'))
}
