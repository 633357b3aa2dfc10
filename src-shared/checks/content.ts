import { splitPath } from './data-path'
import type { Rule } from './fields'

/** For each kind that reads bytes: the name of their text, and the data that does not come from them. */
export const CONTENT_KINDS = {
  http: { textKey: 'body', ownKeys: ['_status', '_certificateDaysLeft'] },
  mqtt: { textKey: 'payload', ownKeys: ['_topic', '_ageSeconds'] },
  file: { textKey: 'content', ownKeys: ['path', 'exists', 'size', 'mtimeMs', 'ageSeconds'] },
  command: { textKey: 'stdout', ownKeys: [] },
  ssh: { textKey: 'stdout', ownKeys: [] },
} satisfies Record<string, { textKey: string; ownKeys: string[] }>

/** What a check says about the bytes that it reads. */
export interface ContentCheck {
  kind: keyof typeof CONTENT_KINDS
  json?: boolean
  yaml?: boolean
  fields?: Record<string, string>
  expect?: Record<string, Rule>
}

export const isOwnKey = (kind: ContentCheck['kind'], key = ''): boolean =>
  (CONTENT_KINDS[kind].ownKeys as string[]).includes(key)

/** The first step of each rule that is about the content. */
export const ruledKeys = ({ kind, expect = {} }: ContentCheck): (string | undefined)[] =>
  Object.keys(expect)
    .map((path) => splitPath(path)[0])
    .filter((key) => !isOwnKey(kind, key))

export const needsContent = (check: ContentCheck): boolean =>
  Boolean(check.json || check.yaml || Object.keys(check.fields ?? {}).length || ruledKeys(check).length)

/** The name in `fields` that a rule's path is, or starts with. A name may itself hold dots. */
export function pickNameOf(path: string, fields: Record<string, string> = {}): string | undefined {
  if (Object.hasOwn(fields, path)) return path
  const joined = `${splitPath(path).join('.')}.`
  return Object.keys(fields)
    .filter((name) => joined.startsWith(`${name}.`))
    .sort((a, b) => b.length - a.length)[0]
}
