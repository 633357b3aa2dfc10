/** A pattern with `\p{…}`, made at its first use. For a literal, V8 goes through Unicode's tables as the file loads. */
export function unicodePattern(source: string, flags = ''): () => RegExp {
  let pattern: RegExp | undefined
  return () => (pattern ??= RegExp(source, `u${flags}`))
}
