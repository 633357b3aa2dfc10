import { excerpt } from '#shared/redact'
import type { Dispose } from '#shared/signal'
import { attempt, contained } from '../contain'
import type { HostCall, HostContext, HostJob } from '../host'
import { isShell } from './classify'
import { secretsOf } from './describe-call'
import { classifyExit } from './shell-result'
import { ERROR_CHARS, TIMED_OUT, UNREAD } from './verdict'
import type { Verdict } from './verdict'

/** DSH allows each agent ten at a time. */
const MAX_JOBS = 1000
const FOLLOWING = 'following a job'

interface Followed {
  call: HostCall
  overdue: boolean
  /** Someone asked for it to stop. Without that, a job that a signal ended has crashed. */
  stopping: boolean
  settle(verdict: Verdict): void
}

/** A command that was moved to a job at its deadline, and never finished, has hung. */
const stopped = ({ overdue }: Followed): Verdict =>
  overdue ? TIMED_OUT : { outcome: 'cancelled', code: 'JOB_STOPPED', byPerson: true }

function verdictOf(job: Followed, { status, detail = '', cause }: HostJob): Verdict {
  if (job.stopping || cause === 'kill' || cause === 'teardown') return stopped(job)
  const sandbox = { denied: /\[sandbox: .*denied/.test(detail) }
  const exitCode = /^exit code: (-?\d+)/.exec(detail)?.[1]
  if (exitCode) return classifyExit(job.call, { exitCode: Number(exitCode), sandbox })
  if (status === 'killed') return classifyExit(job.call, { exitCode: null, signal: /^signal: (\w+)/.exec(detail)?.[1] })
  if (status === 'failed')
    return { outcome: 'failed', code: 'JOB_FAILED', error: excerpt(detail, ERROR_CHARS, secretsOf(job.call)) }
  // A command is `completed` whatever its exit code.
  return status === 'completed' && !isShell(job.call.name) ? { outcome: 'ok' } : UNREAD
}

export type Jobs = ReturnType<typeof trackJobs>

/** Follows background jobs to their end. It listens to DSH's registry only while there is one to follow. */
export function trackJobs(host: () => HostContext) {
  const followed = new Map<string, Followed>()
  let unsubscribe: Dispose | undefined

  function end(id: string, job: Followed, verdict: Verdict) {
    followed.delete(id)
    if (followed.size === 0) detach()
    job.settle({ ...verdict, untimed: true })
  }

  function note(state: HostJob) {
    const job = followed.get(state.id)
    if (!job || state.status === 'running') return
    if (state.status === 'stopping') job.stopping = true
    else end(state.id, job, verdictOf(job, state))
  }

  /** A job can end before its call's result is published, or during a reload of the plugin. */
  const look = contained(FOLLOWING, () => {
    const registry = host().get('jobs')
    for (const agent of new Set([...followed.values()].map(({ call }) => call.agent))) {
      registry?.list(registry.events ? agent?.id : agent).forEach(note)
    }
  })

  function subscribe(): Dispose | undefined {
    const registry = host().get('jobs')
    const hear = contained(FOLLOWING, ({ job, cause }: { job?: HostJob; cause?: string }) => {
      if (job) note({ ...job, cause })
    })
    return registry?.events ? registry.events.subscribe({ owners: 'all' }, hear) : registry?.onJobsChanged?.(look)
  }

  function attach() {
    if (followed.size === 0) return
    unsubscribe ??= attempt(FOLLOWING, subscribe)
    look()
  }

  function detach() {
    attempt(FOLLOWING, () => void unsubscribe?.())
    unsubscribe = undefined
  }

  return {
    attach,
    detach,
    note,
    follow(call: HostCall, { id, overdue }: NonNullable<Verdict['job']>, settle: Followed['settle']) {
      if (followed.has(id) || followed.size >= MAX_JOBS) return settle({ ...UNREAD, untimed: true })
      followed.set(id, { call, overdue, stopping: false, settle })
      attach()
    },
    /** Jobs end with their session, and all of them with DSH. */
    abandon(session?: string) {
      for (const [id, job] of followed) {
        if (session === undefined || job.call.agent?.session.id === session) end(id, job, stopped(job))
      }
    },
  }
}
