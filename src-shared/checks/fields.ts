import * as z from 'zod/mini'
import { flag, integerBetween, numberBetween, section } from '../config/fields'
import { SEVERITIES } from '../severity'
import { described } from './connections'

export const seconds = z.number().check(z.gte(0))

/** Strict JSON has no comments, so files that were written without them hold notes in keys like these. */
export const NOTE_KEY =
  /^([_$#/].*|name|label|title|desc|notes?|comments?|remarks?|tags|owner|author|group|category|location|unit|备注|说明|描述|名称|注释|负责人|位置|单位)$/

export const ruleSchema = z.strictObject({
  exists: described(
    'Whether the value must be there. Null counts as absent. False fails if the path could not be looked up.',
    z.optional(z.boolean()),
  ),
  min: described('The lowest number that passes.', z.optional(z.number())),
  max: described('The highest number that passes.', z.optional(z.number())),
  equals: described('The exact JSON value.', z.optional(z.unknown())),
  contains: described('Text that the value must contain.', z.optional(z.string())),
  includes: described('An item, or a list of items, that the list must hold.', z.optional(z.unknown())),
  excludes: described(
    'An item, or a list of items, that the list must not hold. It fails on a shortened list that ends in "...".',
    z.optional(z.unknown()),
  ),
})

export type Rule = z.output<typeof ruleSchema>

export const alertSchema = section({
  enabled: flag(true),
  severity: z._default(z.enum(SEVERITIES), 'critical'),
  raiseAfter: described('Failing runs in a row that raise the alert.', integerBetween(1, 100, 3)),
  afterSeconds: described('It must also have been failing for this long.', numberBetween(0, 86_400, 0)),
  clearAfter: described('Passing runs in a row that clear it.', integerBetween(1, 100, 2)),
  onlyWhileAgentRuns: flag(false),
})

const commonFields = {
  id: described(
    'Names the check. By default check-<position>. A repeated id becomes <id>-<position>.',
    z.optional(z.string().check(z.maxLength(100))),
  ),
  description: described('A note for people.', z.optional(z.string().check(z.maxLength(1000)))),
  enabled: flag(true),
  intervalSeconds: described('How often it runs, from 1 to 3600. Zero gives 5.', z.optional(z.number())),
  timeoutMs: described('At least 500. By default 15 s or the interval, whichever is less.', z.optional(z.number())),
  expect: described(
    'Rules by data path, such as "battery.percent" or "joints[*].temperature". Filters and slices are not supported.',
    z.optional(z.record(z.string(), ruleSchema)),
  ),
  alert: alertSchema,
  dependsOn: described(
    "Ids of the checks whose failure explains this one's.",
    z._default(z.array(z.string()).check(z.maxLength(50)), []),
  ),
}

/** The schema of one kind of check: its own fields beside those that every check has. */
export const checkSchema = <Kind extends string, Shape extends z.core.$ZodLooseShape>(kind: Kind, shape: Shape) =>
  z.strictObject({ kind: z.literal(kind), ...commonFields, ...shape })

const pickedFields = described(
  'Values to keep, as name: path in the reply. "expect" then uses these names.',
  z.optional(z.record(z.string(), z.string())),
)

/** For a kind that reads text which may be structured. */
export const outputFields = {
  json: described('The output must be JSON. NaN, a Python dictionary and one value a line are accepted.', flag(false)),
  yaml: described('The output must be YAML. Its first document is read.', flag(false)),
  fields: pickedFields,
  encoding: described(
    'Of the output, when it is not UTF-8 and has no byte order mark. The console programs of a Chinese Windows print gbk.',
    z.optional(z.enum(['utf-8', 'gbk', 'big5', 'shift_jis', 'euc-kr', 'ibm866', 'windows-1252', 'utf-16le'])),
  ),
}
