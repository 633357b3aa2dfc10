import { readApart } from '#shared/node/scripts/readers'
import { withFiles, withoutFiles } from '#shared/node/scripts/with-files'
import { thisMachine } from '#shared/node/this-machine'
import type { PlainCall } from '#shared/plain-call'
import type { Machine } from '#shared/rules/machine'
import { isInterlockException } from '#shared/rules/match'
import { Subject } from '#shared/rules/subject'
import { examine, policyOf } from '#shared/rules/verdict'
import type { Findings } from '#shared/rules/verdict'
import type { HostCall } from '../../host'
import { plainCall } from '../../observe/describe-call'
import type { PluginServices } from '../../services'
import type { Answer } from '../approval'
import type { RuleBook } from './rule-book'
import { followShellFolders } from './shell-folders'

/** What a call sets off, and what has been decided about it so far. */
export interface Case {
  findings: Findings
  /** The texts of the scripts that it runs. */
  scripts: string[]
  answer?: Answer
  /** What the person was asked about. Their approval covers nothing else. */
  matter?: string
  /** The interlocks whose devices it was let through to drive. */
  drives?: string[]
}

interface Trial {
  /** Of the rules that the call was tried by. */
  edition: string
  /** Undefined if it set nothing off. */
  found?: Case
}

/** Tries calls by the rules in force, and keeps each one's case from hook to hook. */
export class Trials {
  readonly #services: PluginServices
  readonly #book: RuleBook
  readonly #trials = new WeakMap<HostCall, Trial>()
  readonly #machine = withoutFiles(thisMachine())
  readonly #folders = followShellFolders(this.#machine, () => this.#services.host)

  constructor(services: PluginServices, book: RuleBook) {
    this.#services = services
    this.#book = book
  }

  /** Tries a call afresh, by the rules and its scripts as they are now. It is a promise only if scripts have to be read. */
  open(call: HostCall): Case | undefined | Promise<Case | undefined> {
    this.#services.settings.catchUp()
    if (!this.#readsScripts) return this.#keep(call, this.#examine(call, this.#machine, []))
    const moving = this.#folders.moving(call)
    if (moving) return moving.then(() => this.open(call))
    const reading = { reader: readApart, signal: call.signal }
    const found = withFiles(this.#machine, reading, (machine, scripts) => this.#examine(call, machine, scripts))
    return found instanceof Promise ? found.then((read) => this.#keep(call, read)) : this.#keep(call, found)
  }

  /** For a caller that cannot wait. If the rules have changed since `open`, a script counts as unreadable. */
  now(call: HostCall): Case | undefined {
    this.#services.settings.catchUp()
    const { edition, found: earlier } = this.#trials.get(call) ?? {}
    // The built-in rule alone never refuses a call that it has not asked about.
    if (edition === this.#book.edition || this.#book.rules.length === 0) return earlier
    return this.#keep(call, this.#examine(call, this.#machine, earlier?.scripts ?? []) ?? earlier)
  }

  answerTo(call: HostCall): Answer | undefined {
    return this.#trials.get(call)?.found?.answer
  }

  isInterlockException(call: HostCall): boolean {
    return isInterlockException(this.#book.rules, new Subject(this.plain(call)), this.#machine.timeLimit)
  }

  noteRunning(call: HostCall): void {
    if (this.#readsScripts) this.#folders.follow(call, () => this.plain(call))
  }

  plain(call: HostCall): PlainCall {
    return this.#folders.place(call, plainCall(call, this.#services.observer.cwdOf))
  }

  get #readsScripts(): boolean {
    return this.#book.rules.some(({ programs }) => programs.length > 0)
  }

  #examine(call: HostCall, machine: Machine, scripts: string[]): Case | undefined {
    this.#book.confirmTools(call)
    const findings = examine(policyOf(this.#services.settings.current, this.#book.rules), this.plain(call), machine)
    return findings && { findings, scripts }
  }

  #keep(call: HostCall, fresh: Case | undefined): Case | undefined {
    const found = fresh && { ...this.#trials.get(call)?.found, ...fresh }
    for (const { rule, timedOut } of found?.findings.matches ?? []) if (timedOut) this.#book.noteSlow(rule)
    if (found || this.#book.rules.length > 0) this.#trials.set(call, { edition: this.#book.edition, found })
    return found
  }
}
