import { SHARE_ENV, Worker } from 'node:worker_threads'
import { messageOf } from '#shared/errors'
import type { CoreContext } from '../kernel/context'
import { installPaths } from '../kernel/install-paths'
import type { Reply, Request, Task, Trouble, Write } from './protocol'
import type { QueryName, QueryParams, QueryResult } from './queries'
import { setAside } from './set-aside'

const RESTART_AFTER_MS = 5000
/** A failing drive could otherwise fill the folder with new files. */
const SET_ASIDE_EVERY_MS = 600_000

export interface Thread {
  post(request: Request): void
  stop(): Promise<unknown>
}

export type StartThread = (file: string, onReply: (reply: Reply) => void, onError: (error: unknown) => void) => Thread

export const startWorker: StartThread = (file, onReply, onError) => {
  const resourceLimits = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 512 }
  const worker = new Worker(installPaths.historyWorker, { workerData: file, resourceLimits, env: SHARE_ENV })
  worker.on('message', onReply).on('error', onError)
  return { post: (request) => worker.postMessage(request), stop: () => worker.terminate() }
}

/** The main thread's end of the history's worker. Tasks are done in the order given. */
export class Storage {
  trouble: Trouble | null = null
  /** Where a corrupt file was moved. */
  setAsideAs?: string
  private readonly waiting = new Map<
    number,
    { request: Request; resolve(result: unknown): void; reject(error: Error): void }
  >()
  private readonly stopWatching: () => void
  private thread?: Thread
  private replacing?: Promise<void>
  private restartAt = 0
  private setAsideAt = -Infinity
  private lastId = 0
  private awakeSince = Date.now()
  private lastSeen = Date.now()

  constructor(
    private readonly context: CoreContext,
    private readonly start: StartThread,
  ) {
    this.stopWatching = context.clock.onWake(({ from, to }) => {
      const ended = this.awakeSince
      this.awakeSince = this.lastSeen = to
      this.noteAwake(ended, Math.max(from, ended))
    })
  }

  /** A batch resolves with its instance's mark. */
  write(write: Write): Promise<number> {
    return this.send({ op: 'write', write }) as Promise<number>
  }

  noteAwake(from: number, to: number): void {
    this.write({ kind: 'awake', from, to }).catch(() => {})
  }

  ask<Name extends QueryName>(name: Name, params: QueryParams<Name>): Promise<QueryResult<Name>> {
    return this.send({ op: 'query', name, params }) as Promise<QueryResult<Name>>
  }

  send(task: Task): Promise<unknown> {
    const now = this.context.clock.now()
    if (now < this.lastSeen) this.awakeSince = now
    this.lastSeen = now
    return this.post(task, now)
  }

  async close(): Promise<void> {
    this.stopWatching()
    if (this.thread || this.replacing) await this.send({ op: 'close' }).catch(() => {})
    const { thread } = this
    this.thread = undefined
    this.restartAt = Infinity
    await thread?.stop()
    this.failWaiting('The history is closed')
  }

  private post(task: Task, now: number): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (!this.thread && performance.now() < this.restartAt) throw new Error('The history is not available')
      const request = { ...task, id: ++this.lastId, clock: { now, awakeSince: this.awakeSince } }
      if (!this.replacing) (this.thread ??= this.startThread()).post(request)
      this.waiting.set(request.id, { request, resolve, reject })
    })
  }

  private startThread(): Thread {
    let answered = false
    const onReply = (reply: Reply) => {
      if (this.thread !== thread) return
      // Whatever was wrong with the last thread is over.
      if (!answered) this.setTrouble(null)
      answered = true
      if ('trouble' in reply) return this.onTrouble(thread, reply.trouble)
      const waiter = this.waiting.get(reply.id)
      this.waiting.delete(reply.id)
      if (reply.error === undefined) waiter?.resolve(reply.result)
      else waiter?.reject(new Error(reply.error))
    }
    const thread = this.start(
      this.context.paths.history,
      onReply,
      (error) => this.thread === thread && this.onCrash(error),
    )
    return thread
  }

  private onTrouble(thread: Thread, trouble: Trouble | null) {
    if (trouble?.kind !== 'corrupt' || performance.now() < this.setAsideAt + SET_ASIDE_EVERY_MS)
      return this.setTrouble(trouble)
    this.setAsideAt = performance.now()
    this.thread = undefined
    // The binding holds a file open until its thread ends, and Windows cannot rename an open file.
    this.replacing = thread
      .stop()
      .then(() => {
        this.replacing = undefined
        this.setAsideAs = setAside(this.context.paths.history, Date.now())
        this.thread = this.startThread()
        for (const { request } of this.waiting.values()) this.thread.post(request)
      })
      .catch((error: unknown) => this.onCrash(error))
  }

  private onCrash(error: unknown) {
    this.thread = this.replacing = undefined
    this.restartAt = Math.max(this.restartAt, performance.now() + RESTART_AFTER_MS)
    this.setTrouble({ kind: 'failed', reason: messageOf(error) })
    this.failWaiting(messageOf(error))
  }

  private failWaiting(reason: string) {
    for (const { reject } of this.waiting.values()) reject(new Error(reason))
    this.waiting.clear()
  }

  private setTrouble(trouble: Trouble | null) {
    this.trouble = trouble
    this.context.changed('app')
  }
}
