import type { WrittenRule } from '#shared/api/interlocks'
import { isSameJson } from '#shared/input/edit/merge'
import { likelyWord } from '#shared/input/explain-issue'
import { isRecord } from '#shared/records'
import { commandsOf } from '#shared/rules/allowed-commands'
import { entryOf, kindIn, valueOf } from '../checks/form/draft'
import type { Draft as FieldsDraft } from '../checks/form/draft'
import { patternOf, withAllowed } from './allowed'
import { STOP_FIELDS } from './stop-fields'
import type { StopKind } from './stop-fields'

/** What the controls hold. Text is kept as it was typed. */
export interface Draft {
  id: string
  programs: string
  allowed: string
  unless: string[]
  graceSeconds: string
  message: string
  resume: boolean
  stopKind: StopKind | 'none'
  /** Each kind keeps what was entered for it while another is chosen. */
  stops: Partial<Record<StopKind, FieldsDraft>>
}

/** A key that holds one text or a list of them. */
export const textsOf = (value: unknown): string[] => [value ?? []].flat().map(String)

const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || [])

export function draftOf(written: WrittenRule): Draft {
  const typed = isRecord(written.stop) ? written.stop : {}
  const kind = likelyWord(String(typed.kind).trim(), Object.keys(STOP_FIELDS)) as StopKind | undefined
  const stop = kindIn(typed) === kind ? typed : { ...typed, kind }
  return {
    id: String(written.id ?? written.name ?? ''),
    programs: textsOf(written.programs).join('\n'),
    allowed: textsOf(written.except)
      .flatMap((pattern) => commandsOf(pattern) ?? [])
      .join('\n'),
    unless: textsOf(written.unless).map((id) => id.trim()),
    graceSeconds: String(written.graceSeconds ?? ''),
    message: String(written.message ?? ''),
    resume: String(written.resume).toLowerCase() === 'true',
    stopKind: kind ?? 'none',
    stops: kind ? { [kind]: { written: stop, kind, entries: {} } } : {},
  }
}

export const stopDraftOf = ({ stops }: Draft, kind: StopKind): FieldsDraft =>
  stops[kind] ?? { written: { kind, ...(kind === 'http' && { method: 'POST' }) }, kind, entries: {} }

export function stopOf(draft: Draft): WrittenRule | undefined {
  if (draft.stopKind === 'none') return undefined
  const fields = stopDraftOf(draft, draft.stopKind)
  const { main, more } = STOP_FIELDS[draft.stopKind]
  const stop = { ...fields.written }
  for (const spec of [...main, ...more]) {
    const entry = entryOf(fields, spec)
    if (!isSameJson(entry, entryOf({ ...fields, entries: {} }, spec))) stop[spec.key] = valueOf(spec, entry)
  }
  return JSON.parse(JSON.stringify(stop))
}

/** A key that held one text goes on doing so while there is one. */
const listLike = (former: unknown, items: string[]) =>
  items.length === 0 ? undefined : items.length === 1 && typeof former === 'string' ? items[0] : items

/** What the controls say, by the key of the rule. */
function shownIn(draft: Draft, written: WrittenRule): WrittenRule {
  return {
    [written.id === undefined && written.name !== undefined ? 'name' : 'id']: draft.id.trim() || undefined,
    programs: listLike(written.programs, linesOf(draft.programs)),
    unless: listLike(written.unless, draft.unless),
    except: listLike(written.except, withAllowed(textsOf(written.except), linesOf(draft.allowed))),
    graceSeconds: valueOf({ type: 'number' }, draft.graceSeconds),
    message: draft.message.trim() || undefined,
    stop: stopOf(draft),
    resume: draft.resume || undefined,
  }
}

/** Only what the person changed replaces what is written, so a save never rewrites the rest. */
export function ruleOf(draft: Draft, written: WrittenRule): WrittenRule {
  // A stop action of no known kind is saved as the form shows it.
  const before: WrittenRule = { ...shownIn(draftOf(written), written), stop: written.stop }
  const after = shownIn(draft, written)
  const changes = Object.entries(after).filter(([key, value]) => !isSameJson(before[key], value))
  return JSON.parse(JSON.stringify({ ...written, ...Object.fromEntries(changes) }))
}

/** The allowed lines that no pattern can be made of. */
export function wrongLinesIn(draft: Draft, written: WrittenRule): string[] {
  const known = linesOf(draftOf(written).allowed)
  return linesOf(draft.allowed).filter((line) => !known.includes(line) && patternOf(line) === undefined)
}
