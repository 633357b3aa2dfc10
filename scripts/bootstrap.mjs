// Behind `npm start`, `test`, `bench` and `build`. It runs before anything is installed, so it uses only Node.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { lstatSync, statSync } from 'node:fs'
import { constants } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const INSTALL_TIMEOUT_MS = 15 * 60_000
const root = fileURLToPath(new URL('..', import.meta.url))

/** @param {string} path */
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0

function needsInstall() {
  // A linked node_modules belongs to another checkout, and `npm ci` would empty it.
  if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return false
  // npm writes its hidden lock file last, so an interrupted install has none.
  return changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')
}

function install() {
  console.error('Installing dependencies...')
  // Every native part comes prebuilt. The install scripts only compile optional speed-ups.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']
  // As the `prepare` step of `npm install --global GIT_URL`, this inherits that command's settings.
  args.push('--global=false', '--dry-run=false')
  const npm = process.env.npm_execpath
  /** @type {import('node:child_process').SpawnSyncOptions} */
  const options = { cwd: root, stdio: ['ignore', 2, 2], timeout: INSTALL_TIMEOUT_MS }
  const { status, error } = npm?.endsWith('npm-cli.js')
    ? spawnSync(process.execPath, [npm, ...args], options)
    : spawnSync(`npm ${args.join(' ')}`, { ...options, shell: true })
  if (status === 0) return
  console.error(`The dependencies could not be installed${error ? ` (${error.message})` : ''}.`)
  console.error(
    'On a slow or closed network, set a mirror or a proxy: npm config set registry URL, or https-proxy URL.',
  )
  process.exit(1)
}

/**
 * Runs Node on this terminal, and resolves with its exit code.
 * @param {string[]} args
 * @param {string} cwd
 */
async function runNode(args, cwd) {
  const child = spawn(process.execPath, args, { cwd, stdio: 'inherit' })
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) {
    // Windows gives Ctrl+C to the child by itself, and kill() there would end it without a clean-up.
    process.on(signal, () => process.platform === 'win32' || child.kill(signal))
  }
  const [code, signal] = /** @type {[number, NodeJS.Signals | null]} */ (await once(child, 'exit'))
  return signal ? 128 + constants.signals[signal] : code
}

// The build tools load ES modules with `require`, which Node 21 and early 22 cannot do.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  console.error(`Belfry needs Node 20.19 or a later 20, or 22.12 or newer. This is ${process.versions.node}.`)
  process.exit(1)
}
if (needsInstall()) install()

const [task, ...args] = process.argv.slice(2)
const code = await runNode(['--import', import.meta.resolve('tsx'), join(root, 'scripts', `${task}.ts`), ...args], root)
if (task !== 'start' || code !== 0) process.exit(code)
// npm has moved to the package's folder from where the user ran it.
process.exit(await runNode([join(root, 'out', 'main', 'cli.js'), ...args], process.env.INIT_CWD ?? process.cwd()))
