import { existsSync, readFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { root } from '../support/paths'
import { binOf, runNode } from '../support/run'

export interface Tally {
  passed: number
  failed: number
  skipped: number
}

export interface UnitTest {
  file: string
  title: string
  fullName: string
  status: string
}

interface UnitReport {
  numPassedTests: number
  numFailedTests: number
  testResults: { name: string; assertionResults: Omit<UnitTest, 'file'>[] }[]
}

interface E2eReport {
  stats: Record<'expected' | 'unexpected' | 'skipped', number>
}

/** Runs a test runner that writes a JSON report. A runner that fails with no failed test still counts as one. */
async function reportOf<Report>(path: string, runTo: () => Promise<number>) {
  await rm(path, { force: true })
  const code = await runTo()
  // Interrupted, so the next runner must not start.
  if (code > 128) process.exit(code)
  const report: Report | undefined = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined
  return { report, leastFailed: Number(code !== 0 || !report) }
}

/** `start` runs Vitest with these flags, and has it write its JSON to `reportPath`. */
export async function runVitest(
  reportPath: string,
  start: (flags: string[]) => Promise<number>,
): Promise<Tally & { tests: UnitTest[] }> {
  const flags = ['run', '--reporter=default', '--reporter=json']
  const { report, leastFailed } = await reportOf<UnitReport>(reportPath, () => start(flags))
  const tests = (report?.testResults ?? []).flatMap(({ name, assertionResults }) =>
    assertionResults.map((test) => ({ ...test, file: name })),
  )
  const skipped = tests.filter(({ status }) => status === 'skipped').length
  return { passed: report?.numPassedTests ?? 0, failed: report?.numFailedTests || leastFailed, skipped, tests }
}

export const playwright = [binOf('@playwright/test', 'playwright'), 'test']

export async function runPlaywright(name: string, args: string[]): Promise<Tally> {
  const path = join(root, 'test-results', `${name}.json`)
  const { report, leastFailed } = await reportOf<E2eReport>(path, () =>
    runNode([...playwright, ...args, '--reporter=list,json'], { env: { PLAYWRIGHT_JSON_OUTPUT_FILE: path } }),
  )
  const { expected = 0, unexpected = 0, skipped = 0 } = report?.stats ?? {}
  return { passed: expected, failed: unexpected || leastFailed, skipped }
}
