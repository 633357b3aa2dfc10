import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { caughtInFileWork, contained } from '../contain'
import { realPathOf } from '../context/probe/programs'
import type { Programs } from '../context/probe/programs'
import { findRepository } from '../context/probe/repository'
import type { Repository } from '../context/probe/repository'
import { markTree } from '../context/probe/tree-watch'
import type { TreeMark, TreeNeeds } from '../context/probe/tree-watch'
import { reportOf } from './change-report'
import type { Report } from './change-report'
import type { Measured, RepositoryWatch } from './git'
import { reflogEnd } from './reflog'
import { ToolWrites } from './tool-writes'
import type { Write } from './tool-writes'

/**
 * A look starts up to four Gits. So the next waits for as long as the turn has lasted, within these bounds, or for some
 * times the look's own length.
 */
const REST = { leastMs: 2000, mostMs: 30_000, times: 5 }
const MAX_WAITING_WRITES = 200
const WHERE = 'looking for changed files'

export interface ChangeNeeds {
  home: string
  programs(): Promise<Programs>
  report(report: Report & { since: number }): void
  /** Whether another session's tools have written this file since then. */
  othersWrote(path: string, since: number): boolean
}

/** Follows the files that one session and its subagents change. Nothing here waits for Git, but `settle`. */
export class SessionChanges {
  /** Holds copies of its uncommitted files, once it has been in a repository. */
  readonly folder: string
  readonly #needs: ChangeNeeds
  readonly #gitNeeds: TreeNeeds
  #place = { cwd: '', realCwd: '' }
  #git?: { repository: Repository; watch: RepositoryWatch }
  #since = 0
  #writes = new ToolWrites()
  #waitingWrites: Write[] = []
  #measured?: Measured
  /** From just before the latest look. */
  #mark?: TreeMark
  #reported = ''
  /** Counts of the calls that may have changed a file: all, as of the latest look asked for, and of the latest answer. */
  #calls = { made: 0, asked: 0, answered: 0 }
  #queue: Promise<unknown> = Promise.resolve()
  #turnBegan = 0
  #restsUntil = 0
  #timer?: NodeJS.Timeout

  constructor(needs: ChangeNeeds) {
    this.#needs = needs
    this.#gitNeeds = { programs: needs.programs, shadows: join(needs.home, 'git') }
    this.folder = join(needs.home, 'git', 'work', `${process.pid}-${randomUUID()}`)
  }

  /** Notes how the files are as a turn begins. */
  begin(cwd: string, isAtWork: () => boolean): Promise<unknown> {
    const [at, calls] = [Date.now(), this.#calls.made]
    // So that there is something to report, should DSH exit before Git has answered at all.
    this.#since ||= at - 1
    this.#turnBegan = performance.now()
    this.#mark = undefined
    return this.#inTurn(async () => {
      const [repository, realCwd] = await Promise.all([findRepository(cwd), realPathOf(cwd)])
      const offset = repository ? await reflogEnd(repository) : 0
      const isSamePlace = cwd === this.#place.cwd && repository?.gitDir === this.#git?.repository.gitDir
      this.#place = { cwd, realCwd }
      if (!isSamePlace) await this.#watch(repository)
      const isLate = () => this.#calls.made > calls || isAtWork()
      const isAsLeft = (await this.#git?.watch.begin({ at, offset, isLate })) ?? true
      if (isSamePlace && isAsLeft) return
      this.#since = Math.max(at, this.#since + 1)
      this.#writes = new ToolWrites()
      this.#measured = undefined
      this.#reported = ''
    })
  }

  /** On the call path. */
  noteCall(write?: Write): void {
    this.#calls.made++
    if (!write) return
    // The file may be one that Git does not look at.
    this.#mark = undefined
    if (this.#waitingWrites.push(write) > MAX_WAITING_WRITES) this.#readWrites()
  }

  wroteSince(path: string, time: number): boolean {
    return this.#readWrites().wroteSince(path, time)
  }

  /** Looks once it has rested, while the model is thinking, unless it is sure that nothing has changed. */
  async lookSoon(): Promise<void> {
    if (this.#calls.asked === this.#calls.made || this.#timer) return
    if (this.#mark && (await this.#mark.holds())) return
    const look = contained(WHERE, () => void this.look())
    this.#timer ??= setTimeout(look, Math.max(0, this.#restsUntil - performance.now())).unref()
  }

  /** Resolves when every call so far has been looked at. */
  look(): Promise<unknown> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    const calls = this.#calls
    if (calls.asked === calls.made) return this.#queue
    const asked = (calls.asked = calls.made)
    return this.#inTurn(async () => {
      if (asked < calls.asked) return
      // The agent may have made the repository itself.
      if (!this.#git) await this.#watch(await findRepository(this.#place.cwd))
      this.#mark = this.#git && markTree(this.#git.repository, this.#gitNeeds)
      const measured = await this.#git?.watch.measure(this.#since)
      if (!measured) this.#mark = undefined
      if (measured || !this.#git) [this.#measured, calls.answered] = [measured, asked]
      this.#report(calls.answered < asked)
    })
  }

  /** For when there is no more time to wait for Git. */
  reportUnanswered(): void {
    if (this.#calls.answered < this.#calls.made) this.#report(this.#git !== undefined)
  }

  async #watch(repository: Repository | undefined) {
    this.#git = undefined
    if (!repository) return
    const { watchRepository } = await import('./git')
    const places = { cwd: this.#place.realCwd, folder: this.folder }
    this.#git = { repository, watch: watchRepository({ repository, ...places, ...this.#gitNeeds }) }
  }

  #inTurn(work: () => Promise<void>): Promise<unknown> {
    return (this.#queue = this.#queue.then(async () => {
      const began = performance.now()
      this.#restsUntil = began + Math.min(Math.max(began - this.#turnBegan, REST.leastMs), REST.mostMs)
      await work().catch(caughtInFileWork(WHERE))
      this.#restsUntil = Math.max(this.#restsUntil, began + REST.times * (performance.now() - began))
    }))
  }

  #readWrites(): ToolWrites {
    for (const write of this.#waitingWrites.splice(0)) this.#writes.add(write)
    return this.#writes
  }

  #report(isBehind: boolean) {
    const [since, writes] = [this.#since, this.#readWrites()]
    const report = reportOf({
      ...this.#place,
      top: this.#git?.repository.top,
      measured: this.#measured,
      isBehind,
      written: writes.files(),
      isOthers: (path) => !writes.wroteSince(path, since) && this.#needs.othersWrote(path, since),
    })
    const text = JSON.stringify(report)
    if (text !== this.#reported) this.#needs.report({ ...report, since })
    this.#reported = text
  }
}
