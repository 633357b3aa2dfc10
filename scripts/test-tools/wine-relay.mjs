// `node wine-relay.mjs PROGRAM [ARGUMENTS]` runs a Windows program under Wine, and passes on its output and exit code.
// Windows' Node cannot open a Unix pipe or socket (EBADF), so it writes to files that are followed here.
import { spawn, spawnSync } from 'node:child_process'
import { mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs'
import { constants, tmpdir } from 'node:os'
import { join } from 'node:path'

const FOLLOW_EVERY_MS = 50

const folder = mkdtempSync(join(tmpdir(), 'belfry-wine-'))
const files = ['in', 'out', 'err'].map((name) => join(folder, name))
const stdio = files.map((file) => openSync(file, 'a+'))
const [, out = -1, err = -1] = files.map((file) => openSync(file, 'r'))
// Debian's Wine has no preloader, so a heap at a random address can take a page that Windows programs need, and that
// process does not start. A container may forbid turning the randomness off.
const [program = '', ...words] =
  spawnSync('setarch', ['-R', 'true']).status === 0 ? ['setarch', '-R', 'wine'] : ['wine']
const child = spawn(program, [...words, ...process.argv.slice(2)], { stdio })

function passOn() {
  process.stdout.write(readFileSync(out))
  process.stderr.write(readFileSync(err))
}

const following = setInterval(passOn, FOLLOW_EVERY_MS)
// Wine turns SIGINT into Ctrl+C.
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) process.on(signal, () => child.kill(signal))
child.on('exit', (code, signal) => {
  clearInterval(following)
  passOn()
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1)
})
process.on('exit', () => rmSync(folder, { recursive: true }))
