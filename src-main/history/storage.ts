import { SHARE_ENV, Worker } from 'node:worker_threads'
import { messageOf } from '#shared/errors'
import { historyMessages } from '#shared/messages/history'
import { PendingRequests } from '#shared/pending-requests'
import type { CoreContext } from '../kernel/context'
import { installPaths } from '../kernel/install-paths'
import type { Change } from '../model/change'
import { clearRemains, wasLostMeanwhile } from './lost-file'
import { isLasting } from './protocol'
import type { Reply, Request, Task, Trouble, Write } from './protocol'
import type { QueryName, QueryParams, QueryResult } from './queries'
import { setAside } from './set-aside'

const RESTART_AFTER_MS = 5000
/** A failing drive could otherwise fill the folder with new files. */
const SET_ASIDE_EVERY_MS = 600_000
const OVER_QUOTA_SHOWN_MS = 600_000

export interface Thread {
  post(request: Request): void
  stop(): Promise<unknown>
}

export type StartThread = (file: string, onReply: (reply: Reply) => void, onError: (error: unknown) => void) => Thread

export const startWorker: StartThread = (file, onReply, onError) => {
  const resourceLimits = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 512 }
  const worker = new Worker(installPaths.historyWorker, { workerData: file, resourceLimits, env: SHARE_ENV })
  worker.on('message', onReply).on('error', onError)
  const ended = new Promise((resolve) => worker.once('exit', resolve))
  return {
    post: (request) => worker.postMessage(request),
    /** It ends itself between two tasks: terminated inside a call to SQLite, it would abort the whole process. */
    stop() {
      worker.postMessage(null)
      return ended
    },
  }
}

/** The main thread's end of the history's worker. Tasks are done in the order given. */
export class Storage {
  trouble: Trouble | null = null
  /** Where a corrupt file was moved. */
  setAsideAs?: string
  /** The file was deleted, emptied or replaced, in this run or before it. */
  wasLost = false
  /** Set for a while after a plugin without a spool has passed its quota. */
  overQuota?: NodeJS.Timeout
  private readonly pending = new PendingRequests<unknown, Omit<Request, 'changes'>>()
  /** Kept until they are known to be committed, so that a new thread gets those that the last one took with it. */
  private unsaved: { json: string; givenTo?: Thread }[] = []
  private readonly stopWatching: () => void
  private thread?: Thread
  private replacing?: Promise<void>
  private restartAt = 0
  private setAsideAt = -Infinity
  private awakeSince: number
  private lastSeen: number

  constructor(
    private readonly context: CoreContext,
    private readonly start: StartThread,
  ) {
    this.awakeSince = this.lastSeen = context.clock.now()
    if (wasLostMeanwhile(context.paths.history)) this.noteLost('deleted or emptied while Belfry was closed')
    this.stopWatching = context.clock.onWake(({ from, to }) => {
      const ended = this.awakeSince
      this.awakeSince = this.lastSeen = to
      this.write({ kind: 'awake', from: ended, to: Math.max(from, ended) })
    })
  }

  get waitingChars(): number {
    return this.unsaved.reduce((sum, { json }) => sum + json.length, 0)
  }

  /** Takes a copy of the change as it is now, which goes with the next request of any kind. */
  add(change: Change): void {
    this.unsaved.push({ json: JSON.stringify(change) })
  }

  /** Resolves once every change so far is committed. If it rejects, they are tried again with each later commit. */
  async save(): Promise<void> {
    const last = this.unsaved.at(-1)
    await this.send({ op: 'write' })
    if (last) this.unsaved.splice(0, this.unsaved.indexOf(last) + 1)
  }

  noteOverQuota(): void {
    if (this.overQuota) return void this.overQuota.refresh()
    const { log, changed } = this.context
    this.overQuota = setTimeout(() => {
      this.overQuota = undefined
      changed('app')
    }, OVER_QUOTA_SHOWN_MS).unref()
    log.write('history', 'A plugin without a spool file has passed its quota')
    changed('app')
  }

  /** A failure shows in `trouble`, and the worker tries again. */
  write(write: Write): void {
    this.send({ op: 'write', write }).catch(() => {})
  }

  ask<Name extends QueryName>(name: Name, params: QueryParams<Name>): Promise<QueryResult<Name>> {
    return this.send({ op: 'query', name, params }) as Promise<QueryResult<Name>>
  }

  send(task: Task): Promise<unknown> {
    const now = this.context.clock.now()
    if (now < this.lastSeen) this.awakeSince = now
    this.lastSeen = now
    return this.pending.start((id) => {
      if (!this.thread && performance.now() < this.restartAt) throw new Error(historyMessages.en.unavailable)
      const request = { task, id, clock: { now, awakeSince: this.awakeSince } }
      if (!this.replacing) this.post(request)
      return request
    })
  }

  async close(): Promise<void> {
    this.stopWatching()
    if (this.thread || this.replacing) await this.send({ op: 'close' }).catch(() => {})
    const { thread } = this
    this.thread = undefined
    this.restartAt = Infinity
    await thread?.stop()
    this.pending.failAll(new Error('The history is closed'))
  }

  private post(request: Omit<Request, 'changes'>) {
    const thread = (this.thread ??= this.startThread())
    const changes = this.unsaved.slice(this.unsaved.findLastIndex(({ givenTo }) => givenTo === thread) + 1)
    thread.post({ ...request, changes: changes.map(({ json }) => json) })
    for (const change of changes) change.givenTo = thread
    if (!isLasting(this.trouble)) return
    // They wait in the spools for the next start. No later thread may carry a mark over them.
    this.unsaved = []
    this.restartAt = Infinity
  }

  private startThread(): Thread {
    let answered = false
    const onReply = (reply: Reply) => {
      if (this.thread !== thread) return
      // Whatever was wrong with the last thread is over.
      if (!answered) this.setTrouble(null)
      answered = true
      if ('trouble' in reply) this.onTrouble(thread, reply.trouble)
      else if ('overQuota' in reply) this.noteOverQuota()
      else this.pending.settle(reply.id, reply.result, reply.error)
    }
    const thread = this.start(
      this.context.paths.history,
      onReply,
      (error) => this.thread === thread && this.onCrash(error),
    )
    return thread
  }

  private onTrouble(thread: Thread, trouble: Trouble | null) {
    const { paths, clock, log } = this.context
    if (trouble?.kind === 'gone') {
      return this.replace(thread, async () => {
        await clearRemains(paths.history, trouble.reason === 'emptied')
        this.noteLost(trouble.reason)
      })
    }
    if (trouble?.kind !== 'corrupt' || performance.now() < this.setAsideAt + SET_ASIDE_EVERY_MS)
      return this.setTrouble(trouble)
    this.setAsideAt = performance.now()
    this.replace(thread, () => {
      this.setAsideAs = setAside(paths.history, clock.now())
      log.write('history', `The file is corrupt (${trouble.reason}), and was set aside as ${this.setAsideAs}`)
    })
  }

  /** The binding holds a file open until its thread ends, and Windows cannot rename an open file. */
  private replace(thread: Thread, makeWay: () => void | Promise<void>) {
    this.thread = undefined
    this.replacing = thread
      .stop()
      .then(makeWay)
      .then(() => {
        this.replacing = undefined
        this.context.changed('app')
        for (const request of this.pending.unanswered()) this.post(request)
        // Nothing may be waiting, and the new file should be there at once.
        this.write({ kind: 'awake', from: this.awakeSince, to: this.lastSeen })
      })
      .catch((error: unknown) => this.onCrash(error))
  }

  private noteLost(how: string) {
    this.wasLost = true
    this.context.log.write('history', `The file was ${how}`)
  }

  private onCrash(error: unknown) {
    this.context.log.caught('the history’s thread', error)
    this.thread = this.replacing = undefined
    this.restartAt = Math.max(this.restartAt, performance.now() + RESTART_AFTER_MS)
    this.setTrouble({ kind: 'failed', reason: messageOf(error) })
    this.pending.failAll(new Error(messageOf(error)))
  }

  private setTrouble(trouble: Trouble | null) {
    if (trouble || this.trouble)
      this.context.log.write('history', trouble ? `Nothing can be saved: ${trouble.reason}` : 'Saving again')
    this.trouble = trouble
    this.context.changed('app')
  }
}
