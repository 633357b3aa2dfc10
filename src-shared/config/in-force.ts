import { hasReference } from '../input/env'
import type { Environment } from '../input/env'
import { likelyWord } from '../input/explain-issue'
import { valueAt, withValueAt } from '../input/json-path'
import type { Versions } from '../input/versions'
import type { Issue, JsonPath } from '../input/problem'
import { objectsIn } from '../input/salvage-json'
import type { Language } from '../messages/define'
import { isRecord } from '../records'
import { channelsInForce, computersInForce, givenName, objectsBelow, rulesInForce, sharesAnId } from './lists-in-force'
import { resolveSettings } from './resolve'
import { idOf } from './rule-reading'
import { settingsSchema } from './settings'
import type { Settings } from './settings'

const CHANNELS = ['channels']
const COMPUTERS = ['computers']
const RULES = ['plugin', 'feedforward']
const WATCH_ONLY = ['plugin', 'watchOnly']

export interface SettingsInForce {
  settings: Settings
  /** The mistakes in the file's value. */
  issues: Issue[]
  /** What to fall back on from now on, with its references unexpanded. */
  keep: unknown
  /** The names of those that are in force although the file does not list them soundly. */
  held: { channels: string[]; rules: string[]; computers: string[] }
}

/** These hold secrets, so their references are expanded only at the moment of sending. */
const keepsReferences = (path: JsonPath) =>
  path[0] === 'channels' ||
  path[0] === 'computers' ||
  path.join('.') === 'alerts.heartbeatUrl' ||
  (path[1] === RULES[1] && path[3] === 'stop')

export const resolveConfig = (raw: unknown, language: Language, env: Environment, previous?: unknown) =>
  resolveSettings(settingsSchema, raw, { language, env, previous, keepsReferences })

/** A misspelt key is only an unknown one, but the setting that it was meant for keeps its value. */
function withMisspeltKept(value: unknown, kept: unknown, issues: Issue[]): unknown {
  let mended = value
  for (const { path } of issues.filter((issue) => issue.path.every((step) => typeof step === 'string'))) {
    const [parent, before] = [path.slice(0, -1), valueAt(kept, path.slice(0, -1))]
    const absent = Object.keys(isRecord(before) ? before : {}).filter(
      (key) => valueAt(value, [...parent, key]) === undefined,
    )
    const meant = likelyWord(String(path.at(-1)), absent)
    if (meant) mended = withValueAt(mended, [...parent, meant], valueAt(before, [meant]))
  }
  const isAstray = objectsBelow(value).some((section) => valueAt(section, ['watchOnly']) === true)
  const keepsWatching = isAstray && valueAt(kept, WATCH_ONLY) === true && valueAt(mended, WATCH_ONLY) === undefined
  return keepsWatching ? withValueAt(mended, WATCH_ONLY, true) : mended
}

const withoutLists = (value: unknown) =>
  [CHANNELS, COMPUTERS, RULES].reduce(
    (rest, list) => (valueAt(rest, list) === undefined ? rest : withValueAt(rest, list, undefined)),
    value,
  )

/** The names of those in `kept` that the file does not have as they are. */
export function namesNotIn(listed: unknown, kept: unknown[]): string[] {
  const texts = new Set((Array.isArray(listed) ? listed : []).map((item) => JSON.stringify(item)))
  return kept.flatMap((item, index) => (texts.has(JSON.stringify(item)) ? [] : (givenName(item) ?? idOf({}, index))))
}

/** What `config.json` comes to, by the one policy that the app, the plugin and the command line share. */
export function settingsInForce(versions: Versions, language: Language, env: Environment): SettingsInForce {
  const { current, kept, unusable, editedFrom } = versions
  const { value: asWritten, issues } = resolveConfig(current, language, env)
  if (!unusable && issues.length === 0 && !sharesAnId(valueAt(current, CHANNELS))) {
    return { settings: asWritten, issues, keep: current, held: { channels: [], rules: [], computers: [] } }
  }

  // A variable that only one process lacks hides nothing, and must not make the processes disagree.
  const hasMistakes = unusable !== undefined || issues.some(({ path }) => !hasReference(valueAt(current, path)))
  const base = unusable ? (kept ?? unusable.meant) : withMisspeltKept(current, kept, issues)
  const rest = resolveConfig(withoutLists(base), language, env, withoutLists(kept))
  const saveOf = (list: JsonPath, strays: unknown) => ({
    listed: valueAt(current, list),
    earlier: valueAt(kept, list),
    editedFrom: valueAt(editedFrom, list),
    strays: Array.isArray(strays) ? strays : [],
    hasMistakes,
  })
  const strayRules = unusable ? objectsIn(unusable.text) : hasMistakes ? objectsBelow(current) : []
  const hasWrongRule = issues.some(({ path }) => RULES.every((step, index) => path[index] === step))
  const rules = rulesInForce({ ...saveOf(RULES, strayRules), hasMistakes: hasMistakes || hasWrongRule }, env)
  const channels = channelsInForce(saveOf(CHANNELS, valueAt(unusable?.meant, CHANNELS)))
  const computers = computersInForce(saveOf(COMPUTERS, valueAt(unusable?.meant, COMPUTERS)))
  const keep = withValueAt(
    withValueAt(hasMistakes ? rest.written : current, CHANNELS, channels.keep),
    RULES,
    rules.keep,
  )
  return {
    settings: {
      ...rest.value,
      channels: channels.value,
      computers: computers.value,
      plugin: { ...rest.value.plugin, feedforward: rules.value },
    },
    issues,
    keep: computers.keep.length > 0 ? withValueAt(keep, COMPUTERS, computers.keep) : keep,
    held: {
      channels: namesNotIn(valueAt(current, CHANNELS), channels.keep),
      computers: namesNotIn(valueAt(current, COMPUTERS), computers.keep),
      rules: namesNotIn(valueAt(current, RULES), rules.keep),
    },
  }
}
