import { ruleMessages } from '#shared/messages/control-rules'
import { compileRule } from '#shared/rules/rule'
import type { Rule } from '#shared/rules/rule'
import { MAX_TEXT_CHARS } from '#shared/wire/fields'
import type { HostCall } from '../../host'
import type { PluginServices } from '../../services'

const MAX_PROBLEMS = 20

/** The user's rules in force, and what is wrong with them. */
export class RuleBook {
  rules: Rule[] = []
  problems: string[] = []
  /** The rules as they were written. It differs once they do. */
  edition = ''
  #written: Rule[] = []
  /** The interlocks none of whose tools has been seen in this DSH yet. */
  #unconfirmed: Rule[] = []
  readonly #slow = new Set<string>()
  readonly #knownTools = new Set<string>()
  readonly #services: PluginServices

  constructor(services: PluginServices) {
    this.#services = services
  }

  load(): void {
    const { feedforward } = this.#services.settings.current
    this.edition = JSON.stringify(feedforward)
    this.rules = this.#written = feedforward.map(compileRule)
    this.#unconfirmed = this.rules.filter((rule) => rule.unless.length > 0 && rule.tools.length > 0)
    this.#slow.clear()
    this.#report([])
  }

  /**
   * An interlock that names no tool that exists would guard nothing, so it applies to every tool. Only a call can tell:
   * tools belong to an agent, and some are added late. Once each interlock has a tool, this costs nothing.
   */
  confirmTools({ agent, name }: HostCall): void {
    if (this.#unconfirmed.length === 0) return
    const isUnknown = ({ tools }: Rule) => !tools.some((tool) => this.#knownTools.has(tool))
    this.#knownTools.add(name.toLowerCase())
    if (this.#unconfirmed.some(isUnknown)) {
      for (const tool of this.#services.host.tools.schemas(agent)) this.#knownTools.add(tool.name.toLowerCase())
    }
    const toolless = (this.#unconfirmed = this.#unconfirmed.filter(isUnknown))
    this.rules = this.#written.map((rule) => (toolless.includes(rule) ? { ...rule, tools: [] } : rule))
    this.#report(toolless)
  }

  noteSlow(rule: Rule): void {
    this.#slow.add(rule.id)
    this.#report(this.#unconfirmed)
  }

  #report(toolless: Rule[]): void {
    const { settings, link } = this.#services
    const t = ruleMessages[settings.current.language]
    const problems = [
      ...settings.ruleProblems,
      ...toolless.map(({ id, tools }) => t.noSuchTools(id, tools.join(', '))),
      ...[...this.#slow].map(t.slow),
    ]
    const messages = problems.slice(0, MAX_PROBLEMS).map((problem) => problem.slice(0, MAX_TEXT_CHARS))
    if (messages.join() === this.problems.join()) return
    // With the app closed, DSH's terminal is the only place where a person would see it.
    for (const message of messages) if (!this.problems.includes(message)) console.error(`Belfry: ${message}`)
    this.problems = messages
    link.report({ type: 'problems', at: Date.now(), source: 'rules', messages })
  }
}
