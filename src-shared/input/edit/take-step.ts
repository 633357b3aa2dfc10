import { createScanner, findNodeAtLocation, parseTree } from 'jsonc-parser'
import type { Node } from 'jsonc-parser'
import type { JsonPath } from '../problem'
import {
  hasLineBreak,
  indentAt,
  indentUnitOf,
  lineBefore,
  lineEndOf,
  newLineAt,
  printed,
  quoted,
  startsLine,
} from './layout'
import type { Step } from './steps'

interface Token {
  offset: number
  length: number
  text: string
}

type Span = Pick<Token, 'offset' | 'length'>

const endOf = ({ offset, length }: Span) => offset + length
const textOf = (text: string, span: Span) => text.slice(span.offset, endOf(span))
const splice = (text: string, from: number, to: number, put = '') => text.slice(0, from) + put + text.slice(to)
const isComma = ({ text }: Token) => text === ','
const isLineComment = (token?: Token) => token?.text.startsWith('//') ?? false

/** All but spaces. Comments and line breaks are tokens too. */
function tokensIn(text: string, from: number, to: number): Token[] {
  const scanner = createScanner(text)
  const tokens: Token[] = []
  for (scanner.setPosition(from); scanner.getPosition() < to;) {
    scanner.scan()
    const span = { offset: scanner.getTokenOffset(), length: scanner.getTokenLength() }
    if (!/^[ \t]/.test(textOf(text, span))) tokens.push({ ...span, text: textOf(text, span) })
  }
  return tokens
}

/** What lies before the member at `index`, or after the last one. */
function gapBefore(text: string, parent: Node, index: number): Token[] {
  const [previous, next] = [parent.children?.[index - 1], parent.children?.[index]]
  return tokensIn(text, previous ? endOf(previous) : parent.offset + 1, next?.offset ?? endOf(parent) - 1)
}

/** The comments within a node, as text that can stand in its place. `then` is what is to follow on the line. */
function commentsOf(text: string, node: Node, then: string): string {
  const comments = tokensIn(text, node.offset, endOf(node)).filter((token) => token.text.startsWith('/'))
  if (comments.length === 0) return ''
  const newLine = newLineAt(text, node.offset)
  const ending = /^[ \t]*[\r\n]/.test(then) ? '' : isLineComment(comments.at(-1)) ? newLine : ' '
  return comments.map((comment) => comment.text).join(newLine) + ending
}

/** Takes out a span with the spaces that set it off, and its line if nothing else is on it. */
function cut(text: string, span: Span): string {
  const before = lineBefore(text, span.offset)
  const [, spaces = '', lineEnd = ''] = /^([ \t]*)(\r\n|\n|\r)?/.exec(text.slice(endOf(span))) ?? []
  const [from, to] = [span.offset - (before.length - before.trimEnd().length), endOf(span) + spaces.length]
  const isFirst = before.trim() === ''
  if (isFirst && lineEnd) return splice(text, from, to + lineEnd.length)
  return isFirst || (!lineEnd && /[[{]$/.test(before)) ? splice(text, span.offset, to) : splice(text, from, endOf(span))
}

/** The comments inside an item of a list go with it. All others stay. */
function remove(text: string, member: Node, parent: Node): string {
  const index = parent.children?.indexOf(member) ?? 0
  const after = gapBefore(text, parent, index + 1).find(isComma)
  const before = after ? undefined : gapBefore(text, parent, index).find(isComma)
  const rest = after ? splice(text, after.offset, endOf(after)) : text
  const comments = member.type === 'property' ? commentsOf(rest, member, rest.slice(endOf(member))) : ''
  const without = comments ? splice(rest, member.offset, endOf(member), comments) : cut(rest, member)
  return before ? splice(without, before.offset, endOf(before)) : without
}

/** Whether a container has its members on lines of their own. An empty one follows the container that it is in. */
function isBlock(text: string, node: Node): boolean {
  if (node.children?.length) return node.children.some((member) => startsLine(text, member.offset))
  const outer = node.parent?.type === 'property' ? node.parent.parent : node.parent
  return !outer || hasLineBreak(textOf(text, node)) || isBlock(text, outer)
}

function insert(text: string, parent: Node, step: JsonPath[number], value: unknown): string {
  const members = parent.children ?? []
  const index = typeof step === 'number' ? step : members.length
  const [previous, next] = [members[index - 1], members[index]]
  const unit = indentUnitOf(text)
  const leader = members.findLast((member) => startsLine(text, member.offset))
  const indent = leader ? indentAt(text, leader.offset) : indentAt(text, parent.offset) + unit
  const gap = gapBefore(text, parent, index)
  const last = gap.findLast((token) => token.text.trim() !== '')
  const at = last ? endOf(last) : previous ? endOf(previous) : parent.offset + 1
  const newLine = lineEndOf(text, at) + indent
  const hasOwnLine = next ? startsLine(text, next.offset) : isBlock(text, parent) || isLineComment(last)
  const isLikeNeighbour = parent.type === 'array' && previous && !hasLineBreak(textOf(text, previous))
  const name = typeof step === 'string' ? `${quoted(step)}: ` : ''
  const member = name + printed(value, hasOwnLine && !isLikeNeighbour ? { newLine, unit } : undefined)

  if (next) {
    // Above the comments that introduce the next member.
    const lineEnd = hasOwnLine && gap.slice(gap.findIndex(isComma) + 1).find((token) => /^[\r\n]/.test(token.text))
    const { offset } = lineEnd || next
    return splice(text, offset, offset, lineEnd ? `${newLine}${member},` : `${member}, `)
  }
  const endsInComma = gap.some(isComma)
  const lead = hasOwnLine ? newLine : previous || last ? ' ' : ''
  const opensUp = hasOwnLine && !previous && !hasLineBreak(text.slice(at, endOf(parent)))
  const tail = opensUp ? newLineAt(text, parent.offset) : endsInComma ? ',' : ''
  const added = splice(text, at, opensUp ? endOf(parent) - 1 : at, lead + member + tail)
  return previous && !endsInComma ? splice(added, endOf(previous), endOf(previous), ',') : added
}

/** Makes one step in a text that parses. No character moves that the step is not about. */
export function takeStep(text: string, step: Step): string {
  const root = parseTree(text, [], { allowTrailingComma: true })
  const path = step.does === 'insert' ? step.path.slice(0, -1) : [...step.path]
  const node = root && findNodeAtLocation(root, path)
  if (!node) return text
  const member = node.parent?.type === 'property' ? node.parent : node
  switch (step.does) {
    case 'insert':
      return insert(text, node, step.path.at(-1) ?? 0, step.value)
    case 'remove':
      return member.parent ? remove(text, member, member.parent) : text
    case 'replace':
      return splice(text, node.offset, endOf(node), commentsOf(text, node, '') + printed(step.value))
    case 'rename': {
      const key = member.children?.[0] ?? node
      return splice(text, key.offset, endOf(key), quoted(step.name))
    }
  }
}
