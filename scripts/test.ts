import { existsSync, readFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { ensureBuilt } from './support/fresh-build'
import { root } from './support/paths'
import { binOf, runNode } from './support/run'
import { provideSystemPackages } from './test-tools/apt'
import { provideChromium } from './test-tools/chromium'
import { provideDaemon } from './test-tools/daemons'
import { provideDesktop } from './test-tools/desktop'
import { provideDsh } from './test-tools/dsh'
import { provideElectron } from './test-tools/electron'
import { provideNtfy } from './test-tools/ntfy'
import { providePowerShell } from './test-tools/powershell'

interface Tally {
  passed: number
  failed: number
  skipped: number
}

interface UnitReport {
  numPassedTests: number
  numFailedTests: number
  testResults: { assertionResults: { fullName: string; status: string }[] }[]
}

const onLinux = process.platform === 'linux'

/** Waits for every tool, so that the user hears of everything that is missing at once. */
async function provideTools(): Promise<void> {
  const linuxTools = onLinux
    ? [
        provideDesktop(),
        provideDaemon('sshd'),
        provideDaemon('dropbear'),
        provideNtfy(),
        provideDaemon('mosquitto'),
        provideDaemon('prometheus'),
        provideSystemPackages(['busybox']),
      ]
    : []
  const electron = provideElectron()
  const results = await Promise.allSettled([
    provideDsh(),
    provideChromium(),
    providePowerShell(),
    electron,
    ...linuxTools,
  ])
  const problems = new Set(results.flatMap((result) => (result.status === 'rejected' ? result.reason.message : [])))
  if (problems.size > 0) {
    console.error([...problems].join('\n'))
    process.exit(1)
  }
  console.log(`Testing on Electron ${(await electron).version}`)
}

/** Runs a test runner that writes a JSON report. A runner that fails with no failed test still counts as one. */
async function tally<Report>(
  name: string,
  runTo: (reportPath: string) => Promise<number>,
  count: (report: Report) => Tally,
): Promise<Tally> {
  const path = join(root, 'test-results', `${name}.json`)
  await rm(path, { force: true })
  const code = await runTo(path)
  // Interrupted, so the next runner must not start.
  if (code > 128) process.exit(code)
  if (!existsSync(path)) return { passed: 0, failed: 1, skipped: 0 }
  const counts = count(JSON.parse(readFileSync(path, 'utf8')))
  return { ...counts, failed: counts.failed || Number(code !== 0) }
}

function runUnit(args: string[]): Promise<Tally> {
  const vitest = [binOf('vitest'), 'run', '--reporter=default', '--reporter=json']
  return tally(
    'unit',
    (path) => runNode([...vitest, `--outputFile.json=${path}`, ...args]),
    (report: UnitReport) => {
      const skipped = report.testResults
        .flatMap((file) => file.assertionResults)
        .filter(({ status }) => status === 'skipped')
      if (skipped.length > 0)
        console.log(['\nUnit tests not run:', ...skipped.map((test) => test.fullName)].join('\n  '))
      return { passed: report.numPassedTests, failed: report.numFailedTests, skipped: skipped.length }
    },
  )
}

async function runE2e(args: string[]): Promise<Tally> {
  const playwright = [binOf('@playwright/test', 'playwright'), 'test', ...args]
  const runnable = onLinux ? playwright : [...playwright, '--grep-invert', '@linux']
  const counts = await tally(
    'e2e',
    (path) => runNode([...runnable, '--reporter=list,json'], { env: { PLAYWRIGHT_JSON_OUTPUT_FILE: path } }),
    ({ stats }: { stats: Record<'expected' | 'unexpected' | 'skipped', number> }) => ({
      passed: stats.expected,
      failed: stats.unexpected,
      skipped: stats.skipped,
    }),
  )
  if (!onLinux) {
    console.log('\nNot run, because they need Linux:')
    await runNode([...playwright, '--grep', '@linux', '--list', '--pass-with-no-tests'])
  }
  return counts
}

const [suite, ...args] = process.argv.slice(2)
if (suite !== undefined && suite !== 'unit' && suite !== 'e2e') {
  console.error('Usage: npm test -- [unit|e2e] [FILTER]')
  process.exit(2)
}

// The unit tests need no tools, so they run while those download.
const [unit] = await Promise.all([suite === 'e2e' ? [] : runUnit(args), suite !== 'unit' && provideTools()])
if (suite !== 'unit') await ensureBuilt()
const tallies = [unit, suite === 'unit' ? [] : await runE2e(args)].flat()
const total = (key: keyof Tally) => tallies.reduce((sum, counts) => sum + counts[key], 0)
console.log(
  `\n${total('passed')} passed, ${total('failed')} failed${total('skipped') ? `, ${total('skipped')} skipped` : ''}`,
)
process.exitCode = total('failed') > 0 ? 1 : 0
