import type { SaveResult } from '#shared/api/checks'
import type {
  InterlockDraft,
  InterlockQuestion,
  interlocksApi,
  InterlockView,
  WrittenRule,
} from '#shared/api/interlocks'
import type { Handlers } from '#shared/api/method'
import { givenName } from '#shared/config/lists-in-force'
import { idOf } from '#shared/config/rule-reading'
import { ruleSchema } from '#shared/config/rules'
import { isSameJson, merge } from '#shared/input/edit/merge'
import { expandEnv } from '#shared/input/env'
import { valueAt } from '#shared/input/json-path'
import { parseTyped } from '#shared/input/parse-typed'
import { formatIssue } from '#shared/input/problem'
import type { Issue } from '#shared/input/problem'
import type { Language } from '#shared/messages/define'
import { interlockMessages } from '#shared/messages/interlocks'
import { readToEdit } from '#shared/node/edit-json-file'
import { readJsonFile } from '#shared/node/json-file'
import { thisMachine } from '#shared/node/this-machine'
import { isRecord } from '#shared/records'
import { maskWritten, unmaskWritten } from '../checks/file/written-secrets'
import { existingFolder, OWN_SHELL } from '../kernel/call-place'
import type { CoreContext } from '../kernel/context'

type Opened = NonNullable<InterlockDraft['opened']>

const RULES = ['plugin', 'feedforward']

function rulesIn(config: unknown): unknown[] {
  const rules = valueAt(config, RULES)
  return Array.isArray(rules) ? rules : []
}

const nameAt = (written: unknown, index: number) => givenName(written) ?? idOf({}, index)
const hasAny = (rule: WrittenRule, ...keys: string[]) => keys.some((key) => [rule[key] ?? []].flat().length > 0)

/** Of a rule, only the stop action holds secrets. */
export const withStopMasked = <Rule extends object>(rule: Rule): Rule =>
  'stop' in rule && isRecord(rule.stop) ? { ...rule, stop: maskWritten(rule.stop) } : rule

function withStopUnmasked(rule: WrittenRule, original: unknown, language: Language): WrittenRule | Issue[] {
  const saved = valueAt(original, ['stop'])
  if (!isRecord(rule.stop) || !isRecord(saved)) return rule
  const stop = unmaskWritten(rule.stop, saved, language)
  if (!Array.isArray(stop)) return { ...rule, stop }
  return stop.map(({ path, message }) => ({ path: ['stop', ...path], message }))
}

/** The stop action is read with its references, as it is when the file is loaded, but they too must be set. */
function read(rule: WrittenRule, language: Language) {
  const { value, issues: unset } = expandEnv(rule, process.env, language)
  const parsed = parseTyped(ruleSchema, { ...value, stop: rule.stop }, language)
  return { rule: parsed.ok ? parsed.value : undefined, issues: [...unset, ...(parsed.ok ? [] : parsed.issues)] }
}

/** What the file would take, but makes no interlock. */
function omissionsIn(rule: WrittenRule, language: Language): Issue[] {
  const t = interlockMessages[language]
  return [
    ...(hasAny(rule, 'programs', 'pattern', 'match', 'tools') ? [] : [{ path: ['programs'], message: t.needsProgram }]),
    ...(hasAny(rule, 'unless') ? [] : [{ path: ['unless'], message: t.needsCheck }]),
  ]
}

/** What the Checks page does to the interlocks of `config.json`. */
export function interlockHandlers({ paths, settings }: CoreContext): Handlers<typeof interlocksApi> {
  const computer = thisMachine()

  function list(language: Language): InterlockView[] {
    const document = readJsonFile(paths.config, language)
    const inForce = settings.current.plugin.feedforward.flatMap((rule, index) =>
      rule.unless ? { id: idOf(rule, index), written: withStopMasked(rule), isInFile: false, mistakes: [] } : [],
    )
    const inFile = rulesIn(document.kind === 'ok' && document.value).flatMap((written, index) => {
      if (!isRecord(written)) return []
      const id = nameAt(written, index)
      if (!hasAny(written, 'unless', 'stop') && !inForce.some((rule) => rule.id === id)) return []
      const mistakes = read(written, language).issues.map(formatIssue)
      return { id, written: withStopMasked(written), isInFile: true, mistakes }
    })
    const all = [...inFile, ...inForce]
    return all.filter(({ id, isInFile }, at) => isInFile || all.findIndex((other) => other.id === id) === at)
  }

  /** Rules may have come and gone since the form was opened, so one without a name is known only by what it says. */
  function find(rules: unknown[], { id, written }: Opened, language: Language): number {
    const unchanged = rules.findIndex((rule) => isRecord(rule) && isSameJson(withStopMasked(rule), written))
    const index = unchanged >= 0 ? unchanged : rules.findIndex((rule) => givenName(rule) === id)
    if (index < 0) throw new Error(interlockMessages[language].gone(id))
    return index
  }

  function save({ opened, rule: typed, winner }: InterlockDraft, language: Language): SaveResult {
    const t = interlockMessages[language]
    const rules = rulesIn(readToEdit(paths.config, language)?.value)
    const index = opened ? find(rules, opened, language) : -1
    const original = rules[index]
    const now = isRecord(original) ? withStopMasked(original) : undefined
    const { value, conflicts } = merge(opened?.written, typed, now, winner)
    if (conflicts.length > 0) return { issues: [], conflicts }
    const rule = withStopUnmasked(value, original, language)
    if (Array.isArray(rule)) return { issues: rule }

    const [name, formerName] = [givenName(rule), givenName(original)]
    const isTaken = name !== formerName && rules.some((other, at) => at !== index && nameAt(other, at) === name)
    const omissions = omissionsIn(rule, language)
    // An omission is also the cause of what the schema has to say of the whole, and of keys that need a check.
    const isOwn = ({ path }: Issue) => omissions.length === 0 || !/^(?:|stop|resume|graceSeconds)$/.test(path.join())
    const issues = [
      ...(!name && (formerName || !opened) ? [{ path: ['id'], message: t.needsName }] : []),
      ...(name && isTaken ? [{ path: ['id'], message: t.nameTaken(name) }] : []),
      ...omissions,
      ...read(rule, language).issues.filter(isOwn),
    ]
    if (issues.length === 0) settings.edit([{ path: [...RULES, index], value: rule }])
    return { issues }
  }

  async function judge({ opened, rule: typed, command, tool, folder }: InterlockQuestion, language: Language) {
    const { stop: _stop, ...guard } = typed
    const [omission] = omissionsIn(guard, language)
    if (omission) throw new Error(omission.message)
    const { rule, issues } = read(guard, language)
    if (!rule) throw new Error(issues.map(formatIssue).join('; '))
    const { plugin } = settings.current
    const named = plugin.feedforward.map((other, index) => ({ ...other, id: idOf(other, index) }))
    const at = named.findIndex(({ id }) => id === opened?.id)
    const others = named.filter(({ id }) => id !== opened?.id)
    const feedforward = others.toSpliced(at < 0 ? others.length : at, 0, {
      ...rule,
      id: givenName(rule) ?? opened?.id ?? idOf(rule, others.length),
    })
    const call = { tool, args: { command }, folder: existingFolder(folder.trim() || '~', language) }
    // The search for what a command runs is large, and the app needs it only here.
    const { tryCommand } = await import('#shared/rules/try-command')
    const { withFiles } = await import('#shared/node/scripts/with-files')
    const { readHere } = await import('#shared/node/scripts/readers')
    return withFiles(computer, { reader: readHere }, (machine) =>
      tryCommand({ ...plugin, feedforward }, call, machine, language),
    )
  }

  return {
    'interlocks.list': (_params, { language }) => ({
      interlocks: list(language),
      watchOnly: settings.current.plugin.watchOnly,
      shell: OWN_SHELL,
    }),
    'interlocks.save': (draft, { language }) => save(draft, language),
    'interlocks.delete'(opened, { language }) {
      const index = find(rulesIn(readToEdit(paths.config, language)?.value), opened, language)
      settings.edit([{ path: [...RULES, index], value: undefined }])
    },
    'interlocks.judge': (question, { language }) => judge(question, language),
  }
}
