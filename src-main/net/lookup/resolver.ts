import type { LookupAddress } from 'node:dns'
import type { HelperProcess } from './helper-process'

/** Names that answer keep the queue moving faster than this, so they start no helper. */
const MAX_WAIT_MS = 250
const FIRST_HELPER_LOOKUPS = 64
/** Half of the most threads that libuv allows. */
const HELPER_LOOKUPS = 512
const HELPER_IDLE_MS = 30_000
const HELPER_RETRY_MS = 5000

export type Resolve = (hostname: string) => Promise<LookupAddress[]>

interface Question {
  hostname: string
  askedAt: number
  answer(addresses: LookupAddress[] | Promise<LookupAddress[]>): void
}

interface Helper {
  process: HelperProcess
  lookups: number
  asked: Map<string, Question>
  idle?: NodeJS.Timeout
}

interface ResolverParts {
  /** The system's lookup in this process, and how many of them can run at once. */
  resolveHere: Resolve
  lookupsHere: number
  startHelper(lookups: number): HelperProcess
}

/**
 * Gives each lookup a thread of its own. Only getaddrinfo resolves names as the system does, and it holds its thread
 * until it gives up, which cannot be hastened. Worker threads share this process's few, so lookups that would have to
 * wait for one go to helper processes. A name must not be asked again before it is answered.
 */
export function createResolver({ resolveHere, lookupsHere, startHelper }: ResolverParts): Resolve {
  const waiting: Question[] = []
  const startedHere = new Map<Question, number>()
  const helpers = new Set<Helper>()
  let mayStartHelperAt = -Infinity
  let timer: NodeJS.Timeout | undefined

  function askHere(question: Question) {
    startedHere.set(question, performance.now())
    const answer = resolveHere(question.hostname).finally(() => {
      startedHere.delete(question)
      handOut()
    })
    question.answer(answer)
  }

  function addHelper(): Helper | undefined {
    if (performance.now() < mayStartHelperAt) return undefined
    const holdOff = () => void (mayStartHelperAt = performance.now() + HELPER_RETRY_MS)
    const lookups = helpers.size === 0 ? FIRST_HELPER_LOOKUPS : HELPER_LOOKUPS
    let helper: Helper
    try {
      helper = { process: startHelper(lookups), lookups, asked: new Map() }
    } catch {
      return holdOff()
    }
    const dismiss = () => helpers.delete(helper) && helper.process.kill()
    function lost() {
      if (!helpers.has(helper)) return
      dismiss()
      holdOff()
      waiting.unshift(...helper.asked.values())
      handOut()
    }
    helper.process.on('exit', lost)
    helper.process.on('error', lost)
    helper.process.on('message', ({ hostname, addresses, code }) => {
      helper.asked
        .get(hostname)
        ?.answer(addresses ?? Promise.reject(Object.assign(new Error(code), { code, hostname })))
      helper.asked.delete(hostname)
      if (helper.asked.size === 0) helper.idle = setTimeout(dismiss, HELPER_IDLE_MS).unref()
    })
    helpers.add(helper)
    return helper
  }

  function askHelper(question: Question): boolean {
    const helper = [...helpers].find(({ asked, lookups }) => asked.size < lookups) ?? addHelper()
    clearTimeout(helper?.idle)
    helper?.asked.set(question.hostname, question)
    helper?.process.postMessage(question.hostname)
    return helper !== undefined
  }

  /** No time at all once names are known to be silent: every thread here is stuck, or a helper is at work. */
  function waitLeft({ askedAt }: Question): number {
    if ([...helpers].some(({ asked }) => asked.size > 0)) return 0
    return Math.min(askedAt, Math.max(...startedHere.values())) + MAX_WAIT_MS - performance.now()
  }

  function handOut() {
    clearTimeout(timer)
    for (let next = waiting[0]; next; next = waiting[0]) {
      if (startedHere.size < lookupsHere) askHere(next)
      else if (waitLeft(next) > 0 || !askHelper(next)) {
        timer = setTimeout(handOut, waitLeft(next) > 0 ? waitLeft(next) : MAX_WAIT_MS).unref()
        return
      }
      waiting.shift()
    }
  }

  return (hostname) =>
    new Promise((answer) => {
      waiting.push({ hostname, askedAt: performance.now(), answer })
      handOut()
    })
}
