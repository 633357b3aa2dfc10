import { spawn } from 'node:child_process'
import * as fs from 'node:fs'
import { basename, dirname } from 'node:path'
import { MINUTE } from '../../time'
import { lookUp } from './look-up'
import type { Finding, Question, Reader } from './look-up'
import { beginWait } from './patience'

/** A helper is replaced once half of its threads hang. */
const THREADS = 32
/** One that hangs in the kernel can outlive its killing. */
const MAX_HELPERS = 4
const IDLE_MS = 5 * MINUTE
/** A helper that waits for the disk says so. One that says nothing is slow itself, or is still starting. */
const SAYS_SO_MS = 200
const SILENCE_MS = 1000

/** An orderly exit would wait for each read that hangs. */
const helperSource = () => `
  const lookUp = ${lookUp}
  process.on('message', async ([id, questions]) => {
    const timer = setTimeout(() => process.send({ id, isWaiting: true }), ${SAYS_SO_MS})
    process.send({ id, found: await lookUp(require('fs'), questions) })
    clearTimeout(timer)
  })
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))`

let queue: Promise<unknown> = Promise.resolve()

/** Reads in this process, one thing at a time, so that a disk that hangs takes only one thread of libuv's pool. */
export const readHere: Reader = (questions, deadline) => {
  const reading = queue.then(() => (deadline.aborted ? undefined : lookUp(fs, questions)))
  queue = reading
  return reading
}

/**
 * Whether starting this process's program again gives a plain Node. An app that has Node built in would open a second time.
 * Electron does so too if it was built never to act as Node, so it counts only while it is acting as one.
 */
export const startsAsNode = (host: Pick<NodeJS.Process, 'execPath' | 'versions'> & { type?: string }): boolean =>
  host.versions.electron ? host.type === undefined : /^node(?:js)?[-\d.]*(?:\.exe)?$/i.test(basename(host.execPath))

interface Asked {
  questions: Question[]
  deadline: AbortSignal
  answer(found: Finding | undefined | ReturnType<Reader>): void
  noteHeard(): void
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
  const open = new Map<number, Asked>()
  const idle = setTimeout(retire, IDLE_MS, readApart).unref()
  let count = 0
  let isSilent = false

  /** What is still awaited is asked of `next`. */
  function retire(next: Reader) {
    if (helper === ask) helper = undefined
    clearTimeout(idle)
    child.kill('SIGKILL')
    for (const { questions, deadline, answer, noteHeard } of open.values()) {
      noteHeard()
      answer(deadline.aborted ? undefined : next(questions, deadline))
    }
    open.clear()
  }

  /** Until it speaks again. What it has said that it waits for stays with it, as that would hang here too. */
  function doWithout(id: number, { questions, deadline, answer }: Asked) {
    isSilent = true
    open.delete(id)
    answer(readHere(questions, deadline))
  }

  const ask: Reader = (questions, deadline) =>
    new Promise((answer) => {
      if (isSilent) return answer(readHere(questions, deadline))
      const id = ++count
      const asked: Asked = { questions, deadline, answer, noteHeard: beginWait(SILENCE_MS, () => doWithout(id, asked)) }
      open.set(id, asked)
      const hanging = [...open.values()].filter((one) => one.deadline.aborted)
      if (hanging.length >= THREADS / 2) return retire(readApart)
      idle.refresh()
      child.send([id, questions])
    })

  child.on('message', ({ id, found, isWaiting }: { id: number; found?: Finding; isWaiting?: boolean }) => {
    isSilent = false
    open.get(id)?.noteHeard()
    if (isWaiting) return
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
  if (!startsAsNode(process)) return readHere(questions, deadline)
  try {
    if (!helper && helpers >= MAX_HELPERS) return new Promise(() => {})
    return await (helper ??= startHelper())(questions, deadline)
  } catch {
    return readHere(questions, deadline)
  }
}
