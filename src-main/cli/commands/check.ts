import type { CheckQuestion } from '#shared/api/checks'
import type { CheckState } from '#shared/checks/status'
import { formatDuration } from '#shared/format'
import { formatProblem } from '#shared/input/problem'
import { checkMessages } from '#shared/messages/checks'
import { checkCliMessages } from '#shared/messages/checks-cli'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { isRecord } from '#shared/records'
import { noSuchCheck } from '../../checks/file/dependencies'
import type { Plan } from '../../checks/file/plan'
import { runOnce } from '../../checks/run/once'
import type { RunResult } from '../../checks/run/runner'
import { loadEverything, loadNamedFile, standaloneOptions } from '../../checks/standalone'
import type { CliContext } from '../cli-context'
import { confirm } from '../confirm'
import { alignColumns, printError, printJson, printLines } from '../terminal'

const MAX_DATA_CHARS = 160
const INTERRUPTS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 } as const

type Report = ReturnType<typeof toReport>

function toReport(plan: Plan, result: RunResult | undefined, language: Language) {
  const waiting = plan.enabled ? [checkMessages[language][plan.suspended ?? 'pending']] : []
  const state: CheckState = result?.state ?? (plan.enabled ? 'unknown' : 'disabled')
  return {
    id: plan.id,
    workspace: plan.source === 'workspace' ? plan.folder : undefined,
    kind: plan.kind,
    state,
    observedAt: result ? new Date(result.observedAt).toISOString() : null,
    durationMs: result?.durationMs ?? null,
    data: result?.data ?? {},
    reasons: result?.reasons ?? waiting,
  }
}

/** Three counts of bytes would crowd the other readings off the line. */
const briefly = (_key: string, value: unknown) =>
  isRecord(value) && 'usedPercent' in value
    ? Object.fromEntries(Object.entries(value).filter(([key]) => !key.endsWith('Bytes')))
    : value

function summarize(data: Record<string, unknown>): string {
  const text = Object.entries(data)
    .map(([key, value]) => `${key}=${JSON.stringify(value, briefly)}`)
    .join(' ')
  return text.length > MAX_DATA_CHARS ? `${text.slice(0, MAX_DATA_CHARS - 1)}…` : text
}

function toLines(checks: Report[], language: Language): string[] {
  const t = checkCliMessages[language]
  const rows = checks.map(({ id, workspace, state, durationMs, reasons, data }) => [
    cliMessages[language].checkStates[state],
    workspace ? `${id} (${workspace})` : id,
    durationMs === null ? '' : formatDuration(durationMs, language),
    reasons.join('; ') || summarize(data),
  ])
  const counted = checks.filter((report) => report.state !== 'disabled')
  return [...alignColumns(rows), '', t.tally(counted.filter((report) => report.state === 'ok').length, counted.length)]
}

/** Commands run in process groups of their own, which the terminal's Ctrl+C does not reach. */
function interruption(): AbortSignal {
  const controller = new AbortController()
  for (const [name, exitCode] of Object.entries(INTERRUPTS)) process.once(name, () => controller.abort(exitCode))
  return controller.signal
}

function askOnTerminal({ title, text, detail, action }: CheckQuestion): Promise<boolean> {
  printLines([title, text, detail])
  return confirm(`${action} [y/N] `)
}

export async function check(
  { paths, language }: CliContext,
  file: string | undefined,
  { id, json }: { id?: string; json?: boolean },
): Promise<void> {
  const options = standaloneOptions(paths, language)
  const loaded = file === undefined ? await loadEverything(paths, options) : loadNamedFile(file, options)
  const problems = loaded.problems.map(formatProblem)
  const plans = loaded.plans.filter((plan) => id === undefined || plan.id === id)
  const ids = loaded.plans.map((plan) => plan.id)
  if (id !== undefined && plans.length === 0) problems.push(noSuchCheck(id, ids, language))

  const runnable = plans.filter((plan) => !plan.suspended && (plan.enabled || id !== undefined))
  const signal = interruption()
  const ask = !json && process.stdin.isTTY && process.stdout.isTTY ? askOnTerminal : undefined
  const results = await runOnce(runnable, { home: paths.home, language, signal, ask })
  if (signal.aborted) return void (process.exitCode = signal.reason as number)
  const resultOf = new Map(runnable.map((plan, index) => [plan, results[index]]))
  const checks = plans.map((plan) => toReport(plan, resultOf.get(plan), language))

  const states = new Set(checks.map((report) => report.state).filter((state) => state !== 'disabled'))
  const healthy = problems.length === 0 && states.size === 1 && states.has('ok')
  process.exitCode = problems.length ? 2 : healthy ? 0 : 1
  if (json) return printJson({ healthy, checks, problems })
  if (checks.length) printLines(toLines(checks, language))
  for (const problem of problems) printError(problem)
}
