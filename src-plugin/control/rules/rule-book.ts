import { dirname, join } from 'node:path'
import * as z from 'zod/mini'
import { idOf } from '#shared/config/rule-reading'
import { rulesSchema } from '#shared/config/rules'
import type { RuleSetting } from '#shared/config/rules'
import { messageOf } from '#shared/errors'
import { likelyWord } from '#shared/input/explain-issue'
import { valueAt } from '#shared/input/json-path'
import { ruleMessages } from '#shared/messages/control-rules'
import { readJsonFile } from '#shared/node/json-file'
import { ensurePrivateFolder } from '#shared/node/paths'
import { MAX_TEXT_CHARS } from '#shared/wire/fields'
import type { LiveSettings, PluginServices } from '../../services'
import { compileRule } from '#shared/rules/rule'
import type { Rule } from '#shared/rules/rule'

const KEY = 'feedforward'
const FORMAT_VERSION = 1
const MAX_PROBLEMS = 20

function readSaved(file: string): RuleSetting[] | undefined {
  const saved = readJsonFile(file, 'en')
  if (saved.kind !== 'ok' || valueAt(saved.value, ['version']) !== FORMAT_VERSION) return undefined
  return z.safeParse(rulesSchema, valueAt(saved.value, ['rules'])).data
}

async function save(file: string, rules: RuleSetting[]): Promise<void> {
  if (JSON.stringify(readSaved(file) ?? []) === JSON.stringify(rules)) return
  // Seldom needed, and slow enough to load that DSH's start would show it.
  const { writePrivateFile } = await import('#shared/node/write-file')
  ensurePrivateFolder(dirname(file))
  writePrivateFile(file, JSON.stringify({ version: FORMAT_VERSION, rules }))
}

/** Where the settings have a mistake that may have cost a rule. */
function placeOfMistake({ fileBroken, overridden, mistakes }: LiveSettings): string | undefined {
  if (fileBroken && !overridden.includes(KEY)) return 'config.json'
  const path = mistakes.find(([key]) => key === undefined || likelyWord(String(key), [KEY]) !== undefined)
  return path && z.core.toDotPath(['plugin', ...path])
}

/** The user's rules in force. A mistake in the settings never takes one away, also across a restart. */
export class RuleBook {
  rules: Rule[] = []
  problems: string[] = []
  /** Settles when the last good rules are on disk. */
  saved = Promise.resolve()
  #good: RuleSetting[] | undefined
  readonly #services: PluginServices

  constructor(services: PluginServices) {
    this.#services = services
  }

  load(): void {
    const { settings, paths } = this.#services
    const t = ruleMessages[settings.current.language]
    const source = settings.overridden.includes(KEY)
      ? `profile-${encodeURIComponent(settings.profile ?? '')}`
      : 'config'
    const file = join(paths.home, 'last-good-rules', `${source}.json`)
    const current = settings.current.feedforward
    let inForce = current
    const problems: string[] = []

    const place = placeOfMistake(settings)
    if (place) {
      // A rule without a name is known only by what it says, as its place in the list may have moved.
      const identity = (rule: RuleSetting) => rule.id ?? rule.name ?? JSON.stringify(rule)
      const present = new Set(current.map(identity))
      const good = this.#good ?? readSaved(file)
      inForce = [...current, ...(good ?? []).filter((rule) => !present.has(identity(rule)))]
      if (good?.length) problems.push(t.lastGood(place, good.map(idOf).join(', ')))
      else if (!settings.fileBroken) problems.push(t.noLastGood(place))
    } else {
      this.#good = current
      this.saved = this.saved
        .then(() => save(file, current))
        .catch((error: unknown) => this.#report([...this.problems, t.notSaved(messageOf(error))]))
    }
    this.rules = inForce.map(compileRule)
    this.#report(problems)
  }

  noteSlow(rule: Rule): void {
    const problem = ruleMessages[this.#services.settings.current.language].slow(rule.id)
    if (!this.problems.includes(problem)) this.#report([...this.problems, problem])
  }

  #report(problems: string[]): void {
    const messages = problems.slice(0, MAX_PROBLEMS).map((problem) => problem.slice(0, MAX_TEXT_CHARS))
    if (messages.join() === this.problems.join()) return
    // With the app closed, DSH's terminal is the only place where a person would see it.
    for (const message of messages) if (!this.problems.includes(message)) console.error(`Belfry: ${message}`)
    this.problems = messages
    this.#services.link.report({ type: 'problems', at: Date.now(), source: 'rules', messages })
  }
}
