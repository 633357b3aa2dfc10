const NO_LINKS = 'Wine has no links or junctions'
const APPENDS = "Wine's appends are not atomic"
const NO_FETCH = "Wine's keep-alive breaks fetch"

/** The unit tests that are left out under Wine, and only there: the file, a part of the test's name, and why. */
export const LEFT_OUT: readonly (readonly [file: string, name: string, why: string])[] = [
  ['scripts/bootstrap.test.ts', 'leaves a linked node_modules alone', NO_LINKS],
  ['src-shared/node/exposure.test.ts', 'a home that is a link into the temp folder is open', NO_LINKS],
  ['src-plugin/control/state-log.test.ts', 'several writers rotate one log', APPENDS],
  ['src-main/cli/electron.test.ts', 'follows a download as it grows', NO_FETCH],
  ['src-main/cli/electron.test.ts', 'gives up on a mirror that sends nothing', NO_FETCH],
  ['src-main/cli/electron.test.ts', 'says in words that the mirror gave no answer', NO_FETCH],
  ['src-main/cli/electron.test.ts', 'an interrupted download', NO_FETCH],
]

/** Each file costs Wine a process, so only the tests of what meets the system run there: paths, files, locks, processes and sockets. */
export const SYSTEM_FACING = [
  'scripts',
  'src-shared/node',
  'src-shared/rules/programs',
  'src-main/checks/kinds',
  'src-main/checks/workspaces',
  'src-main/cli',
  'src-main/computers',
  'src-main/desktop',
  'src-main/devices/leftovers',
  'src-main/history',
  'src-main/hub',
  'src-main/kernel',
  'src-main/net',
  'src-main/setup',
  'src-plugin/context/probe',
  'src-plugin/link',
  'src-plugin/progress',
  'src-plugin/control/state-log.test.ts',
  'src-plugin/devices/call-shell.test.ts',
  'src-plugin/settings.test.ts',
]

/** The row for a test, given the path of its file with forward slashes. */
export const rowFor = (path: string, test: string) =>
  LEFT_OUT.find(([file, name]) => path.endsWith(`/${file}`) && test.includes(name))

/** What the smoke tests cannot show. */
export const NOT_TRIED: readonly (readonly [what: string, why: string])[] = [
  ['Ending a whole process tree', "Wine's taskkill refuses /t"],
  ['What a pwsh call does in DSH, and how it ends', "Wine's PowerShell is a stub"],
  ['hardware: processes, ports, network, battery, temperature', "Wine's PowerShell, tasklist and netstat are stubs"],
  ['Listing the processes that a call left running', "Wine's PowerShell is a stub"],
  ['Arguments of a batch file that hold %', "Wine's cmd drops a lone %"],
  ['The link that pnpm makes to the plugin', NO_LINKS],
]
