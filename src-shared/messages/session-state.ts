import type { SessionView } from '../api/activity'
import { budgetMessages } from './budgets'
import { defineMessages } from './define'
import type { Language } from './define'

const NAMED_CHECKS = 3

const sessionStateMessages = defineMessages(
  {
    list: (names: string[], more: boolean) => names.join(', ') + (more ? ', …' : ''),
    waitingFor: (checks: string) => `Waiting for ${checks}`,
    resumesAfter: (checks: string) => `Resumes on recovery of ${checks}`,
    job: (summary: string) => `Background job: ${summary}`,
    paused: 'Paused',
    pausedWithJob: (paused: string, summary: string) => `${paused}, but a background job goes on: ${summary}`,
    pausing: (why: string) => `${why}, from its next step`,
    subagent: 'A subagent is working',
    stopped: 'Stopped',
  },
  {
    list: (names, more) => names.join('、') + (more ? '等' : ''),
    waitingFor: (checks) => `正在等待 ${checks}`,
    resumesAfter: (checks) => `${checks} 恢复后继续`,
    job: (summary) => `后台任务：${summary}`,
    paused: '已暂停',
    pausedWithJob: (paused, summary) => `${paused}，但后台任务仍在运行：${summary}`,
    pausing: (why) => `${why}（下一步起生效）`,
    subagent: '子智能体正在工作',
    stopped: '已停止',
  },
)

export const listChecks = (checks: string[], language: Language): string =>
  sessionStateMessages[language].list(checks.slice(0, NAMED_CHECKS), checks.length > NAMED_CHECKS)

/** What a session's status leaves unsaid, if anything. */
export function describeState(session: SessionView, language: Language): string | undefined {
  const t = sessionStateMessages[language]
  const { status, waitingFor, inFlight, turnStartedAt, stopped, pausedBy } = session
  const checks = waitingFor && listChecks(waitingFor.checks, language)
  if (status === 'waitingForCheck' && checks) return t.waitingFor(checks)
  if (status === 'running' && turnStartedAt === null) return t.subagent
  const job = inFlight.find((call) => call.job)
  const why = pausedBy ? budgetMessages[language].pausedBy[pausedBy] : undefined
  if (status === 'paused') return job ? t.pausedWithJob(why ?? t.paused, job.summary || job.tool) : why
  if (status === 'pausing') return why && t.pausing(why)
  if (status !== 'idle' && status !== 'background') return undefined
  if (job) return t.job(job.summary || job.tool)
  if (checks) return t.resumesAfter(checks)
  return stopped ? t.stopped : undefined
}
