import { join } from 'node:path'
import { ensureBuilt } from './support/fresh-build'
import { root } from './support/paths'
import { binOf, runNode } from './support/run'
import { provideSystemPackages } from './test-tools/apt'
import { provideChromium } from './test-tools/chromium'
import { provideNtfy, providePowerShell } from './test-tools/conda'
import { provideDaemon } from './test-tools/daemons'
import { provideDesktop } from './test-tools/desktop'
import { provideDsh } from './test-tools/dsh'
import { provideElectron } from './test-tools/electron'
import { playwright, runPlaywright, runVitest, type Tally } from './test-tools/runners'
import { runWindows, windowsTools } from './test-tools/windows-suite'

const onLinux = process.platform === 'linux'

/** Waits for every tool, so that the user hears of everything that is missing at once. */
async function insistOn(tools: Promise<unknown>[]): Promise<void> {
  const results = await Promise.allSettled(tools)
  const problems = new Set(results.flatMap((result) => (result.status === 'rejected' ? result.reason.message : [])))
  if (problems.size > 0) {
    console.error([...problems].join('\n'))
    process.exit(1)
  }
}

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
  await insistOn([provideDsh(), provideChromium(), providePowerShell(), electron, ...linuxTools])
  console.log(`Testing on Electron ${(await electron).version}`)
}

async function runUnit(args: string[]): Promise<Tally> {
  const report = join(root, 'test-results', 'unit.json')
  const { tests, ...counts } = await runVitest(report, (flags) =>
    runNode([binOf('vitest'), ...flags, `--outputFile.json=${report}`, ...args]),
  )
  const skipped = tests.filter(({ status }) => status === 'skipped')
  if (skipped.length > 0) console.log(['\nUnit tests not run:', ...skipped.map((test) => test.fullName)].join('\n  '))
  return counts
}

async function runE2e(args: string[]): Promise<Tally> {
  const counts = await runPlaywright('e2e', onLinux ? args : [...args, '--grep-invert', '@linux'])
  if (!onLinux) {
    console.log('\nNot run, because they need Linux:')
    await runNode([...playwright, ...args, '--grep', '@linux', '--list', '--pass-with-no-tests'])
  }
  return counts
}

async function runSuite([suite, ...args]: string[]): Promise<Tally[]> {
  if (suite === 'unit') return [await runUnit(args)]
  if (suite === 'windows') {
    await insistOn([...windowsTools(), ensureBuilt()])
    return runWindows(args)
  }
  if (suite !== undefined && suite !== 'e2e') {
    console.error('Usage: npm test -- [unit|e2e|windows] [FILTER]')
    process.exit(2)
  }
  // The unit tests need no tools, so they run while those download.
  const tools = provideTools()
  // What fails here is tried again, and reported, by the run that needs it.
  if (process.env.BELFRY_TEST_PREPARE === 'windows') void tools.then(() => Promise.allSettled(windowsTools()))
  const [unit] = await Promise.all([suite === 'e2e' ? [] : runUnit(args), tools])
  await ensureBuilt()
  return [unit, await runE2e(args)].flat()
}

const tallies = await runSuite(process.argv.slice(2))
const total = (key: keyof Tally) => tallies.reduce((sum, counts) => sum + counts[key], 0)
console.log(
  `\n${total('passed')} passed, ${total('failed')} failed${total('skipped') ? `, ${total('skipped')} skipped` : ''}`,
)
process.exitCode = total('failed') > 0 ? 1 : 0
