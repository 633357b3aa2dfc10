import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { onTestFinished, vi } from 'vitest'
import * as z from 'zod/mini'
import { activityApi } from '#shared/api/activity'
import { historyApi } from '#shared/api/history'
import type { Params, Result } from '#shared/api/methods'
import type { CheckStatus } from '#shared/checks/status'
import { homePaths, remove } from '#shared/node/paths'
import type { EventOf, InstanceInfo, PluginEvent } from '#shared/wire/events'
import { openHistory } from '../../history'
import { startActivity } from '..'
import { testContext } from '../../kernel/testing/context'
import { Disk } from '../../history/disk'
import { Keeper } from '../../history/keeper'
import type { StartThread } from '../../history/storage'

setFlagsFromString('--expose-gc')
export const collectGarbage: () => void = runInNewContext('gc')

/** The worker's code on this thread, so that tests need no build. Messages are copied and delayed as between threads. */
export const sameThread: StartThread = (file, onReply) => {
  let keeper: Keeper | undefined = new Keeper(file, (reply) => void setImmediate(onReply, structuredClone(reply)))
  return {
    post: (request) => void setImmediate((copy) => keeper?.take(copy), structuredClone(request)),
    /** The binding lets go of the file when its statements are collected. */
    async stop() {
      // A thread's timers end with it.
      clearTimeout(keeper?.['timer'])
      keeper = undefined
      collectGarbage()
      await nextTurn()
    },
  }
}

/** Every commit fails at its end, until the returned function is called. */
export function fillDisk(): () => void {
  const { commit } = Disk.prototype
  const spy = vi.spyOn(Disk.prototype, 'commit').mockImplementation(function (this: Disk, work) {
    return commit.call(this, (db) => {
      work(db)
      throw new Error('database or disk is full')
    })
  })
  const free = () => spy.mockRestore()
  onTestFinished(free)
  return free
}

export function temporaryHome(config?: object): string {
  const home = mkdtempSync(join(tmpdir(), 'belfry-history-'))
  onTestFinished(() => remove(home))
  if (config) writeFileSync(homePaths(home).config, JSON.stringify(config))
  return home
}

/** Stops the wall clock at that time. Timers still run. */
export function setClock(time: number | string): number {
  if (!vi.isFakeTimers()) {
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => void vi.useRealTimers())
  }
  vi.setSystemTime(time)
  return Date.now()
}

export const instanceInfo = (id = 'dsh'): InstanceInfo => ({ id, pid: 1, startedAt: Date.now(), pluginVersion: '0' })

const NO_SPOOL = { exists: () => false, async *read() {} }

const methods = { ...activityApi, ...historyApi }

/** The real activity and history on a real file. */
export async function openRig(home = temporaryHome(), startThread = sameThread) {
  const context = testContext(home)
  const history = openHistory(context, startThread)
  const activity = await startActivity(context, history)
  const handlers: any = { ...activity.handlers, ...history.handlers }
  const sent = new Map<string, number>()
  let closed: Promise<void> | undefined

  const storedThrough = (id: string) =>
    history.storage.ask('instance', id).then(
      (instance) => instance?.through ?? 0,
      () => 0,
    )

  function close() {
    context.settings.close()
    activity.close()
    return (closed ??= history.close())
  }
  onTestFinished(close)

  return {
    home,
    context,
    history,
    activity,
    close,
    wake: context.clock.wake,
    /** Sends the next batch of an instance. */
    async send(events: PluginEvent[], id = 'dsh') {
      const first = (sent.get(id) ?? (await storedThrough(id))) + 1
      sent.set(id, first + events.length - 1)
      return activity.journal.take(instanceInfo(id), { first, events })
    },
    storedThrough,
    /** Says that the instance's process has ended, and left no spool. */
    end: (id: string, endedAt: number) => activity.journal.drain(instanceInfo(id), NO_SPOOL, { endedAt, old: false }),
    async ask<Name extends keyof typeof methods>(
      name: Name,
      params: Params<Name>,
      signal = new AbortController().signal,
    ): Promise<Result<Name>> {
      return handlers[name](z.parse(methods[name].params, params), { access: 'user', language: 'en', signal })
    },
  }
}

export type Rig = Awaited<ReturnType<typeof openRig>>

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index))

export const session = (id: string, more: Partial<EventOf<'session'>> = {}): PluginEvent => ({
  type: 'session',
  at: Date.now(),
  session: id,
  cwd: '/home/me/robot',
  model: 'deepseek-v4-flash',
  subagent: false,
  checksFile: 'runtime-checks.json',
  ...more,
})

export const call = (more: Partial<EventOf<'call'>> = {}): EventOf<'call'> => ({
  type: 'call',
  at: Date.now(),
  call: 0,
  tool: 'bash',
  summary: 'ls',
  outcome: 'ok',
  latencyMs: 5,
  bytesIn: 10,
  bytesOut: 20,
  ...more,
})

export const usage = (id: string, more: Partial<EventOf<'usage'>> = {}): PluginEvent => ({
  type: 'usage',
  at: Date.now(),
  session: id,
  input: 0,
  cacheRead: 0,
  cacheWrite: 0,
  output: 0,
  ...more,
})

export const checkResult = (key: string, more: Partial<CheckStatus> = {}): CheckStatus => ({
  key,
  id: key,
  kind: 'http',
  state: 'ok',
  observedAt: Date.now(),
  since: 0,
  durationMs: 4,
  data: {},
  reasons: [],
  faults: [],
  unstable: false,
  intervalMs: 10_000,
  timeoutMs: 1000,
  ...more,
})
