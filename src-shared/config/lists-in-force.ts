import type * as z from 'zod/mini'
import { carriedOver } from '../input/carry-over'
import type { Item, Save } from '../input/carry-over'
import { expandEnv } from '../input/env'
import type { Environment } from '../input/env'
import { valueAt } from '../input/json-path'
import { parseTyped } from '../input/parse-typed'
import { channelSchema } from './channels'
import type { ChannelConfig } from './channels'
import { computerSchema, MAX_COMPUTERS } from './computers'
import type { ComputerConfig } from './computers'
import { MAX_RULES, ruleSchema } from './rules'
import type { RuleSetting } from './rules'
import { MAX_CHANNELS } from './settings'
import { looksLikeRule, standInFor } from './stand-in'

/** One list of the settings at one save. What is not a list counts as an empty one. */
interface ListSave {
  listed: unknown
  earlier: unknown
  /** What else in the file may have been meant for this list. */
  strays: unknown[]
  hasMistakes: boolean
  editedFrom?: unknown
}

interface InForce<T> {
  value: T[]
  /** The earlier list of the next save. */
  keep: unknown[]
}

/** Beside what the file lists, as much again may be carried over, and as much again be astray. */
const ROOM = 3

export function givenName(written: unknown): string | undefined {
  const name = valueAt(written, ['id']) ?? valueAt(written, ['name'])
  return typeof name === 'string' || typeof name === 'number' ? String(name).trim() : undefined
}

function gather<T>(save: ListSave, limit: number, parse: (written: unknown) => T | undefined) {
  const itemsOf = (list: unknown) =>
    (Array.isArray(list) ? list : []).slice(0, ROOM * limit).map((written: unknown): Item & { value?: T } => {
      const value = parse(written)
      // One without a name is known only by what it says, as its place in the list may have moved.
      return { written, value, name: givenName(written) ?? JSON.stringify(written), isSound: () => value !== undefined }
    })
  const listed = itemsOf(save.listed)
  const how: Save = { ...save, editedFrom: itemsOf(save.editedFrom).map(({ name }) => name) }
  const known = [...listed.slice(0, limit), ...carriedOver(listed.slice(0, limit), itemsOf(save.earlier), how)]
  const strays = [...listed.slice(limit), ...itemsOf(save.strays)]
  const isNew = ({ name }: Item) => !known.some((other) => other.name === name)
  return { items: [...known, ...strays.filter(isNew)], changed: strays.filter((stray) => !isNew(stray)) }
}

function parsed<Schema extends z.ZodMiniType>(schema: Schema, written: unknown) {
  const result = parseTyped(schema, written, 'en')
  return result.ok ? result.value : undefined
}

export function sharesAnId(channels: unknown): boolean {
  const ids = (Array.isArray(channels) ? channels : []).flatMap((channel) => givenName(channel) ?? [])
  return new Set(ids).size < ids.length
}

/** Of the channels that share an id only the first is used, so the one that was in use is put there. */
function incumbentsFirst<T extends Item>(items: T[], earlier: unknown): T[] {
  const ordered = [...items]
  for (const name of new Set(items.map((item) => item.name))) {
    const before = JSON.stringify([earlier].flat().find((written) => givenName(written) === name))
    const at = ordered.findIndex(({ written }) => JSON.stringify(written) === before)
    const first = ordered.findIndex((item) => item.name === name)
    if (at > first) ordered.splice(first, 0, ...ordered.splice(at, 1))
  }
  return ordered
}

export function channelsInForce(save: ListSave): InForce<ChannelConfig> {
  const hasMistakes = save.hasMistakes || sharesAnId(save.listed)
  const { items } = gather({ ...save, hasMistakes }, MAX_CHANNELS, (written) => parsed(channelSchema, written))
  const sound = incumbentsFirst(
    items.filter((item) => item.isSound()),
    save.earlier,
  )
  return { value: sound.map(({ value }) => value!), keep: sound.map(({ written }) => written) }
}

/** Of those that share a name, and of more than there is room for, the ones that were in use stay. */
export function computersInForce(save: ListSave): InForce<ComputerConfig> {
  const { items } = gather(save, MAX_COMPUTERS, (written) => parsed(computerSchema, written))
  const sound = incumbentsFirst(
    items.filter((item) => item.isSound()),
    save.earlier,
  )
  const distinct = sound.filter((item) => sound.find(({ name }) => name === item.name) === item)
  const wasInUse = ({ name }: Item) => Number([save.earlier].flat().some((written) => givenName(written) === name))
  const admitted = distinct.toSorted((a, b) => wasInUse(b) - wasInUse(a)).slice(0, MAX_COMPUTERS)
  const kept = distinct.filter((item) => admitted.includes(item))
  return { value: kept.map(({ value }) => value!), keep: kept.map(({ written }) => written) }
}

/** A rule that is astray or has a mistake can only add refusals and questions. */
export function rulesInForce(save: ListSave, env: Environment): InForce<RuleSetting> {
  const expand = (written: unknown) => expandEnv(written, env, 'en', ([key]) => key === 'stop')
  function parse(written: unknown) {
    const expanded = expand(written)
    return expanded.issues.length > 0 ? undefined : parsed(ruleSchema, expanded.value)
  }
  const isListed = (stray: unknown) => Array.isArray(save.listed) && save.listed.includes(stray)
  const strays = save.strays.filter((stray) => !isListed(stray) && looksLikeRule(stray) && standInFor(stray))
  const { items, changed } = gather({ ...save, strays }, MAX_RULES, parse)
  const standIn = ({ written, name }: Item) =>
    standInFor(expand(written).value, items.find((other) => other.name === name && other.value)?.value)
  const isKnown = ({ written }: Item) => items.some((item) => JSON.stringify(item.written) === JSON.stringify(written))
  const rules = [
    ...items.map((item) => item.value ?? standIn(item)),
    ...changed.filter((item) => !isKnown(item)).map(standIn),
  ]
  return { value: rules.filter((rule) => rule !== undefined), keep: items.map(({ written }) => written) }
}

/** Every object in a value, at any depth. */
export function objectsBelow(value: unknown): unknown[] {
  if (typeof value !== 'object' || value === null) return []
  return [...(Array.isArray(value) ? [] : [value]), ...Object.values(value).flatMap(objectsBelow)]
}
