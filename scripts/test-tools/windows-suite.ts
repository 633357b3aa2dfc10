import { join } from 'node:path'
import { LEFT_OUT, NOT_TRIED, rowFor } from '../../e2e/windows/gaps'
import { runNode } from '../support/run'
import { provideDaemon } from './daemons'
import { runPlaywright, runVitest, type Tally, type UnitTest } from './runners'
import { bootWine, provideWine, windowsNode, windowsPath, wineEnv } from './wine'
import { provideWindowsDsh } from './wine-dsh'
import { copyProject, provideWindowsProject } from './wine-project'

/** Starts to fetch all that the run under Wine needs. */
export function windowsTools(): Promise<unknown>[] {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    return [Promise.reject(new Error('This suite runs under Wine, on Linux x64. On Windows itself, run `npm test`.'))]
  }
  const servers = [provideDaemon('sshd'), provideDaemon('mosquitto')]
  return [provideWine(), provideWindowsProject(), provideWindowsDsh(), ...servers]
}

function printGaps(tests: UnitTest[]): void {
  const rows = NOT_TRIED.map(([what, why]) => ({ what, why }))
  rows.push({ what: 'Unit tests outside SYSTEM_FACING in e2e/windows/gaps.ts', why: 'Alike on every system' })
  const notForWindows = new Map<string, number>()
  for (const { file, title } of tests.filter(({ status }) => status === 'skipped')) {
    const path = file.replace(/^C:\/[^/]+\//, '')
    const why = rowFor(file, title)?.[2]
    if (why) rows.push({ what: `${path}: ${title}`, why })
    else notForWindows.set(path, (notForWindows.get(path) ?? 0) + 1)
  }
  for (const [path, count] of notForWindows) rows.push({ what: `${path}: ${count}`, why: 'Written for other systems' })
  const width = Math.max(...rows.map(({ why }) => why.length))
  const lines = rows.map(({ what, why }) => `${why.padEnd(width)}  ${what}`)
  console.log(['\nNot run under Wine:', ...lines.sort()].join('\n  '))
}

/** A row that names no test has outlived it, or its test has a new name and is no longer left out. */
function countStaleRows(tests: UnitTest[]): number {
  const stale = LEFT_OUT.filter((row) => !tests.some(({ file, title }) => rowFor(file, title) === row))
  for (const [file, name] of stale) console.error(`e2e/windows/gaps.ts names no test with "${name}" in ${file}`)
  return stale.length
}

/** Runs the unit tests on Windows' Node, then the smoke tests. `filters` pick files of either kind. */
export async function runWindows(filters: string[]): Promise<Tally[]> {
  const project = await provideWindowsProject()
  await Promise.all([copyProject(project), bootWine()])
  const isFiltered = filters.length > 0
  const report = join(project, 'test-results', 'unit.json')
  const { tests, ...unit } = await runVitest(report, (flags) => {
    const vitest = ['node_modules/vitest/vitest.mjs', ...flags, '--config=e2e/windows/vitest.config.ts']
    const picked = isFiltered ? ['--passWithNoTests', ...filters] : []
    const args = [...windowsNode, ...vitest, `--outputFile.json=${windowsPath(report)}`, ...picked]
    return runNode(args, { cwd: project, env: wineEnv })
  })
  const picked = isFiltered && tests.length > 0 ? ['--pass-with-no-tests', ...filters] : filters
  const smoke = await runPlaywright('windows', ['--config=e2e/windows', ...picked])
  printGaps(tests)
  return [{ ...unit, failed: unit.failed + (isFiltered ? 0 : countStaleRows(tests)) }, smoke]
}
