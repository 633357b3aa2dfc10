import { spawn } from 'node:child_process'
import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { MINUTE } from '../../time'
import { lookUp } from './look-up'
import type { Finding, Question, Reader } from './look-up'

/** A helper is replaced once half of its threads hang. */
const THREADS = 32
/** One that hangs in the kernel can outlive its killing. */
const MAX_HELPERS = 4
const IDLE_MS = 5 * MINUTE

/** An orderly exit would wait for each read that hangs. */
const helperSource = () => `
  const lookUp = ${lookUp}
  process.on('message', async ([id, questions]) => process.send([id, await lookUp(require('fs'), questions)]))
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))`

let queue: Promise<unknown> = Promise.resolve()

/** Reads in this process, one thing at a time, so that a disk that hangs takes only one thread of libuv's pool. */
export const readHere: Reader = (questions, deadline) => {
  const reading = queue.then(() => (deadline.aborted ? undefined : lookUp(fs, questions)))
  queue = reading
  return reading
}

let helper: Reader | undefined
let helpers = 0

function startHelper(): Reader {
  const child = spawn(process.execPath, ['-e', helperSource()], {
    cwd: dirname(process.execPath),
    env: { ...process.env, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1', UV_THREADPOOL_SIZE: String(THREADS) },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
    windowsHide: true,
  })
  const open = new Map<number, { questions: Question[]; deadline: AbortSignal; answer(found: unknown): void }>()
  const idle = setTimeout(retire, IDLE_MS, readApart).unref()
  let count = 0

  /** What is still awaited is asked of `next`. */
  function retire(next: Reader) {
    if (helper === ask) helper = undefined
    clearTimeout(idle)
    child.kill('SIGKILL')
    for (const { questions, deadline, answer } of open.values())
      answer(deadline.aborted ? undefined : next(questions, deadline))
    open.clear()
  }

  const ask: Reader = (questions, deadline) =>
    new Promise((answer) => {
      open.set(++count, { questions, deadline, answer })
      const hanging = [...open.values()].filter((one) => one.deadline.aborted)
      if (hanging.length >= THREADS / 2) return retire(readApart)
      idle.refresh()
      child.send([count, questions])
    })

  child.on('message', ([id, found]: [number, Finding | undefined]) => {
    open.get(id)?.answer(found)
    open.delete(id)
  })
  child.on('spawn', () => helpers++).on('error', () => retire(readHere))
  child.on('exit', () => (helpers--, retire(readHere)))
  child.unref()
  child.channel?.unref()
  return ask
}

/**
 * Reads in a helper process, which starts at the first need. A thread would not do for DSH: while one hangs, be it the
 * pool's or a worker, Node cannot exit. Where there can be no helper, it reads here.
 */
export const readApart: Reader = async (questions, deadline) => {
  try {
    if (!helper && helpers >= MAX_HELPERS) return new Promise(() => {})
    return await (helper ??= startHelper())(questions, deadline)
  } catch {
    return readHere(questions, deadline)
  }
}
