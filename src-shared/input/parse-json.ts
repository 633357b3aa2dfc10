import { createScanner, findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } from 'jsonc-parser'
import type { Node, ParseError } from 'jsonc-parser'
import type { Language } from '../messages/define'
import { inputMessages } from '../messages/input'
import { formatIssue } from './problem'
import type { Issue, Problem } from './problem'

const MAX_DEPTH = 32

export type JsonDocument =
  /** `meant` is the value of a text that lacks only commas. */
  | { kind: 'broken'; problem: Problem; text?: string; meant?: unknown }
  | { kind: 'ok'; value: unknown; text: string; locate(issue: Issue): Problem }

interface Mistake {
  offset: number
  message: string
}

type Messages = (typeof inputMessages)[Language]

/** A Windows path whose single backslashes happen to form valid escapes, as in "D:\robot\new". */
const SWALLOWED_BACKSLASH = /^"(?:[A-Za-z]:|\.{1,2})(?:\\\\[^\\]*)*\\[bfnrt]/
const TYPOGRAPHIC = /[“”‘’'，：｛｝［］【】]/

function offsetPastMaxDepth(text: string): number | undefined {
  const scanner = createScanner(text, true)
  for (let depth = 0; scanner.getPosition() < text.length;) {
    scanner.scan()
    const first = text[scanner.getTokenOffset()]
    if (first === '}' || first === ']') depth = Math.max(0, depth - 1)
    else if ((first === '{' || first === '[') && ++depth > MAX_DEPTH) return scanner.getTokenOffset()
  }
  return undefined
}

function explainSyntax(text: string, { error, offset, length }: ParseError, t: Messages): string {
  const code = printParseErrorCode(error)
  if (code === 'InvalidEscapeCharacter' || code === 'InvalidUnicode') return t.backslash
  if (text.slice(offset + length).trim() === '' && code !== 'EndOfFileExpected') return t.endsEarly
  if (code === 'UnexpectedEndOfString') return t.unclosedString
  if (code === 'CommaExpected') return t.commaMissing
  if (code === 'ColonExpected') return t.colonMissing
  const mark = TYPOGRAPHIC.exec(text.slice(offset, offset + length))
  return mark ? t.wrongPunctuation(mark[0]) : t.unexpected
}

/** Valid JSON that cannot mean what the person wanted. */
function findAmbiguity(node: Node, text: string, t: Messages): Mistake | undefined {
  if (node.type === 'string' && SWALLOWED_BACKSLASH.test(text.slice(node.offset, node.offset + node.length))) {
    return { offset: node.offset, message: t.backslash }
  }
  const keys = new Set<unknown>()
  for (const child of node.children ?? []) {
    if (node.type === 'object') {
      const key: unknown = child.children?.[0]?.value
      if (keys.has(key)) return { offset: child.offset, message: t.duplicateKey(String(key)) }
      keys.add(key)
    }
    const mistake = findAmbiguity(child, text, t)
    if (mistake) return mistake
  }
  return undefined
}

/** Parses JSON with comments and trailing commas. A text with no value in it gives `undefined`. */
export function parseJson(file: string, text: string, language: Language): JsonDocument {
  const t = inputMessages[language]
  const lineAt = (offset: number) => text.slice(0, offset).split(/\r\n|\r|\n/).length
  const broken = ({ offset, message }: Mistake, meant?: unknown): JsonDocument => ({
    kind: 'broken',
    text,
    meant,
    problem: { file, line: lineAt(offset), message },
  })

  const tooDeep = offsetPastMaxDepth(text)
  if (tooDeep !== undefined) return broken({ offset: tooDeep, message: t.tooDeep(MAX_DEPTH) })

  const errors: ParseError[] = []
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const ambiguity = tree && findAmbiguity(tree, text, t)
  // The parser's objects have no prototype; a clone gives ordinary ones and keeps "__proto__" as plain data.
  const value = (): unknown => tree && structuredClone(getNodeValue(tree))
  if (errors[0]) {
    const lacksOnlyCommas = !ambiguity && errors.every(({ error }) => printParseErrorCode(error) === 'CommaExpected')
    const mistake = { offset: errors[0].offset, message: explainSyntax(text, errors[0], t) }
    return broken(mistake, lacksOnlyCommas ? value() : undefined)
  }
  if (ambiguity) return broken(ambiguity)

  function locate(issue: Issue): Problem {
    const path = [...issue.path]
    while (tree && path.length && !findNodeAtLocation(tree, path)) path.pop()
    const node = tree && findNodeAtLocation(tree, path)
    return { file, line: node && lineAt(node.offset), message: formatIssue(issue) }
  }

  return { kind: 'ok', value: value(), text, locate }
}
