/** A fenced block, a piece of code, bold words or a heading. Three stars are a masked secret, and no mark. */
const MARKED = /(^```.*\n[^]*?\n```$|`[^`\n]+`|(?<!\*)\*\*[^*\s][^*\n]*\*\*(?!\*)|^#{1,6} .+$)/m

/** The model's words, with the few marks of Markdown that hinder reading. It makes no link, image or markup. */
export function Reply({ text }: { text: string }) {
  return (
    <p className="wrap">
      {text.split(MARKED).map((piece, index) => {
        if (index % 2 === 0) return piece
        if (piece.startsWith('`')) return <code key={index}>{piece.replace(/^```.*\n|\n```$|^`|`$/g, '')}</code>
        return <b key={index}>{piece.replace(/^#+ |^\*\*|\*\*$/g, '')}</b>
      })}
    </p>
  )
}
