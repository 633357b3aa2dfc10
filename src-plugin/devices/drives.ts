import type { Language } from '#shared/messages/define'
import { stopModelMessages } from '#shared/messages/stops-model'
import type { Outcome } from '#shared/outcome'
import { isRecord } from '#shared/records'
import type { Subscribe } from '#shared/signal'
import type { Shell } from '#shared/wire/device-events'
import type { EventOf } from '#shared/wire/events'
import { attempt, caughtIn, contained } from '../contain'
import { errorResult } from '../error-result'
import type { HostAgent, HostCall, HostContext, HostResult } from '../host'
import type { PluginLink } from '../link'
import { classify } from '../observe/classify'
import { named, quoted } from '../quote'
import type { FinishedCall, Steering, StepMessage } from '../services'
import type { Admission } from './admission'
import { commandOf, findShell } from './call-shell'
import { followNews } from './news'

/** An app that starts later takes a call for running only if it has been heard of in the last ten minutes. */
const HEARTBEAT_MS = 30_000
/** A tool that has not asked for its sandbox by then is taken to be running without. */
const ASKS_WITHIN_MS = 1000
const DRIVING = 'following a call that drives a device'
/** Its ending makes it a cancellation, and no evidence about the agent. */
export const DEVICE_CANCELLED = 'DEVICE_CANCELLED'

interface Drive extends Admission {
  number: number
  call: HostCall
  startedAt: number
  abort: AbortController
  /** A call that wants a wider sandbox drives nothing until it has one. */
  pending?: 'mayAsk' | 'asked'
  /** Set once the call has returned, if its work goes on. */
  job?: string
  shell?: () => Shell
  /** The device whose stop has cancelled it. */
  cancelledFor?: string
}

interface Needs {
  host(): HostContext
  link: Pick<PluginLink, 'report' | 'flush' | 'state'>
  onCall: Subscribe<FinishedCall>
  steering: Pick<Steering, 'mayWake' | 'wake'>
  language(): Language
}

const wantsWiderSandbox = ({ arguments: args }: HostCall) => isRecord(args) && args.sandbox_permissions !== undefined

export type Drives = ReturnType<typeof trackDrives>

/**
 * The calls and jobs that drive a device. The app hears of each at once. They are cancelled only while the app says
 * that it is stopping their device, since a command that is killed never sends its own stop.
 */
export function trackDrives({ host, link, onCall, steering, language }: Needs) {
  const news = followNews(language)
  const admitted = new WeakMap<HostCall, Admission>()
  const drives = new WeakMap<HostCall, Drive>()
  const running = new Map<object, Drive>()
  const killedJobs = new WeakMap<HostAgent, string[]>()
  let count = 0
  let heartbeat: NodeJS.Timeout | undefined
  const t = () => stopModelMessages[language()]

  function report(drive: Drive, state: EventOf<'drive'>['state']) {
    const { number, call, interlocks, workspace, despite, handsOver, lingers } = drive
    const [session, command, shell] = [call.agent?.session.id, commandOf(call), drive.shell?.()]
    const unseen = (command !== undefined && (!shell || handsOver)) || undefined
    // Killing `ssh` does not end its command on the other side.
    const stray = (unseen && (lingers || state !== 'returned')) || undefined
    const left = { shell, unseen, stray }
    link.report({
      type: 'drive',
      at: Date.now(),
      session,
      drive: number,
      interlocks,
      workspace,
      despite,
      state,
      ...left,
    })
    link.flush()
  }

  const begin = contained(DRIVING, (drive: Drive) => {
    Object.assign(drive, admitted.get(drive.call), { pending: undefined, startedAt: Date.now() })
    running.set(drive.call, drive)
    const beat = () => running.forEach((each) => report(each, 'running'))
    heartbeat ??= setInterval(contained(DRIVING, beat), HEARTBEAT_MS).unref()
    report(drive, 'running')
    cancelIfOwed(drive)
  })

  function open(call: HostCall, admission: Admission): Drive {
    const drive: Drive = { ...admission, number: ++count, call, startedAt: Date.now(), abort: new AbortController() }
    drives.set(call, drive)
    if (!wantsWiderSandbox(call)) begin(drive)
    else {
      drive.pending = 'mayAsk'
      setTimeout(() => drive.pending === 'mayAsk' && begin(drive), ASKS_WITHIN_MS).unref()
    }
    return drive
  }

  /** True if it was cut short, which calls for a stop. */
  function end(drive: Drive, outcome: Outcome): boolean {
    if (!running.delete(drive.call)) return false
    if (running.size === 0) heartbeat = void clearInterval(heartbeat)
    const isCut = outcome === 'cancelled' || outcome === 'timedOut'
    report(drive, isCut ? outcome : 'returned')
    return isCut
  }

  const cancelIfOwed = contained('cancelling a call that drives a device', (drive: Drive) => {
    const stopping = drive.interlocks.find((id) => news.stopOf(id)?.state === 'stopping')
    if (stopping === undefined) return
    drive.cancelledFor = stopping
    if (drive.job === undefined) return drive.abort.abort()
    const [registry, { agent }] = [host().get('jobs'), drive.call]
    registry?.kill(drive.job, registry.events ? agent?.id : agent, 'Belfry is stopping the device')
    if (agent) killedJobs.set(agent, [...new Set([...(killedJobs.get(agent) ?? []), drive.job])])
  })

  function noticeFor(agent: HostAgent): StepMessage | undefined {
    const jobs = killedJobs.get(agent)?.map((id) => named(id))
    killedJobs.delete(agent)
    const sentences = [...news.takeUntold(agent), ...(jobs ? [t().jobsKilled(jobs)] : [])]
    return sentences.length > 0 ? { form: 'notice', text: `[Belfry] ${sentences.join(' ')}` } : undefined
  }

  /** DSH wakes an agent when its job ends, but not for one that was killed. A person's stop leaves it asleep. */
  async function wakeOwner({ call: { agent }, interlocks, startedAt, cancelledFor = '' }: Drive) {
    await news.outcomeOf(interlocks, startedAt)
    const cause = news.stopOf(cancelledFor)?.cause
    if (!agent || cause === 'halt' || cause === 'agent' || !steering.mayWake(agent)) return
    const notice = noticeFor(agent)
    if (notice) steering.wake(agent, notice)
  }

  /** What the model gets in place of DSH's bare "aborted". A program may swallow it, so its agent is told apart. */
  function cancelledResult({ call: { agent, parent }, cancelledFor = '' }: Drive): HostResult {
    const untold = agent && parent === undefined ? news.takeUntold(agent) : []
    const message = [t().cancelled, ...new Set([news.describe(cancelledFor), ...untold])].join(' ')
    return errorResult(message, { name: 'AbortError', code: DEVICE_CANCELLED })
  }

  async function conclude(drive: Drive, result: HostResult): Promise<HostResult> {
    if (drive.pending === 'asked' && result.isError) return result
    if (drive.pending) begin(drive)
    const { call, interlocks, startedAt, abort } = drive
    const { outcome, job } = classify(call, result, { dispatched: true, bodySucceeded: false })
    if (job) {
      drive.job = job.id
      cancelIfOwed(drive)
      return result
    }
    const wasCancelled = abort.signal.aborted && result.isError
    const isCut = end(drive, wasCancelled ? 'cancelled' : outcome)
    if (call.signal.aborted) return result
    if (isCut && link.state === 'open') await news.outcomeOf(interlocks, startedAt)
    return wasCancelled ? cancelledResult(drive) : result
  }

  async function follow(drive: Drive, next: () => Promise<HostResult>): Promise<HostResult> {
    const { call } = drive
    const { signal } = call
    let result: HostResult
    // DSH lets a wrapper narrow a call's signal. That ends the call alone, and its turn goes on.
    call.signal = AbortSignal.any([signal, drive.abort.signal])
    try {
      result = await findShell(call, next, (shell) => {
        drive.shell = shell
        if (drive.pending) begin(drive)
        else if (running.has(call)) report(drive, 'running')
      })
    } finally {
      // A call that throws must not be begun later, with nothing left to end it.
      if (drive.pending === 'mayAsk') begin(drive)
      call.signal = signal
    }
    return (await conclude(drive, result).catch(caughtIn(DRIVING))) ?? result
  }

  news.onChange(() => running.forEach((drive) => cancelIfOwed(drive)))
  // The end of a job, and of a call that threw or whose session ended under it.
  onCall(({ identity, event, jobEnded, unknown }) => {
    const drive = running.size > 0 ? running.get(identity) : undefined
    if (!drive || (drive.job !== undefined && unknown && !jobEnded)) return
    end(drive, event.outcome)
    if (jobEnded && drive.cancelledFor !== undefined) wakeOwner(drive).catch(caughtIn(DRIVING))
  })

  return {
    hear: news.hear,
    news,
    beforeStep(agent: HostAgent): StepMessage | undefined {
      news.noteStep(agent)
      return noticeFor(agent)
    },
    /**
     * For a call that the rules let through. Gives the refusal, while one of its devices is owed a stop, or if a person has
     * stopped it and the model cannot know yet.
     */
    admit(call: HostCall, admission: Admission): { rule: string; refusal: string; isFinal?: boolean } | undefined {
      const halted = admission.interlocks.find((id) => call.agent && news.isHaltUnread(id, call.agent))
      if (halted !== undefined)
        return { rule: halted, refusal: `${t().halted} ${news.describe(halted)}`, isFinal: true }
      const rule = admission.interlocks.find(news.isOwed)
      if (rule !== undefined) return { rule, refusal: `${t().notRun(quoted(rule))} ${news.describe(rule)}` }
      admitted.set(call, admission)
      return undefined
    },
    /** Wraps each call's body. One that was not admitted costs a look-up. */
    around(call: HostCall, next: () => Promise<HostResult>): Promise<HostResult> {
      const admission = admitted.get(call)
      const drive = admission && attempt(DRIVING, () => open(call, admission))
      return drive ? follow(drive, next) : next()
    },
    noteAsking(call: HostCall): void {
      const drive = drives.get(call)
      if (drive?.pending) drive.pending = 'asked'
    },
    noteApproved(call: HostCall): void {
      const drive = drives.get(call)
      if (drive?.pending) begin(drive)
    },
    isDriving: (agent: HostAgent | undefined): boolean =>
      [...running.values()].some(({ call }) => call.agent === agent),
    /** This DSH is ending in good order. */
    leave(): void {
      if (count > 0) link.report({ type: 'farewell', at: Date.now() })
    },
  }
}
