import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempSync, renameSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { remove } from '#shared/node/paths'
import { root } from './support/paths'
import { tsx } from './support/run'

const REAL_TSX = `import ${JSON.stringify(tsx[1])}`

// Installs only what the bootstrap itself needs: tsx, and npm's record of a finished install.
const WORKING_NPM = `
  const fs = require('node:fs')
  console.log('npm', ...process.argv.slice(2))
  fs.mkdirSync('node_modules/tsx', { recursive: true })
  fs.writeFileSync('node_modules/tsx/package.json', '{ "type": "module", "main": "index.js" }')
  fs.writeFileSync('node_modules/tsx/index.js', ${JSON.stringify(REAL_TSX)})
  fs.writeFileSync('node_modules/.package-lock.json', '{}')`

function createClone(npm = WORKING_NPM) {
  const dir = mkdtempSync(join(tmpdir(), 'belfry 克隆 '))
  onTestFinished(() => remove(dir))
  mkdirSync(join(dir, 'scripts'))
  copyFileSync(join(root, 'scripts', 'bootstrap.mjs'), join(dir, 'scripts', 'bootstrap.mjs'))
  writeFileSync(
    join(dir, 'scripts', 'task.ts'),
    'console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = 7',
  )
  writeFileSync(join(dir, 'package-lock.json'), '{}')
  writeFileSync(join(dir, 'npm-cli.js'), npm)
  // On Windows, Vitest repeats each variable in capitals, and of two spellings a child gets that one.
  const env = { ...process.env, NPM_EXECPATH: join(dir, 'npm-cli.js'), npm_execpath: join(dir, 'npm-cli.js') }
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [join(dir, 'scripts', 'bootstrap.mjs'), 'task', ...args], { env, encoding: 'utf8' })
  return { dir, env, run }
}

test('installs once, off stdout, and passes the arguments and the exit code through', () => {
  const { run } = createClone()
  const first = run('a b', '--port', '0')
  expect(first.stderr).toContain('npm ci --ignore-scripts')
  expect(first).toMatchObject({ status: 7, stdout: '["a b","--port","0"]\n' })
  expect(run()).toMatchObject({ status: 7, stderr: '' })
})

test('installs again after the lock file has changed', () => {
  const { dir, run } = createClone()
  run()
  utimesSync(join(dir, 'node_modules', '.package-lock.json'), 1, 1)
  expect(run().stderr).toContain('npm ci')
})

test('leaves a linked node_modules alone', () => {
  const { dir, run } = createClone()
  run()
  renameSync(join(dir, 'node_modules'), join(dir, 'shared'))
  utimesSync(join(dir, 'shared', '.package-lock.json'), 1, 1)
  symlinkSync(join(dir, 'shared'), join(dir, 'node_modules'), 'junction')
  expect(run()).toMatchObject({ status: 7, stderr: '' })
})

test.each([
  ['20.18.3', 1],
  ['20.19.0', 7],
  ['21.7.3', 1],
  ['22.11.0', 1],
  ['22.12.0', 7],
  ['24.0.0', 7],
])('on Node %s it exits with %i', (version, status) => {
  const { dir, env } = createClone()
  const pretend = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '${version}' })`
  const args = ['--import', pretend, join(dir, 'scripts', 'bootstrap.mjs'), 'task']
  expect(spawnSync(process.execPath, args, { env }).status).toBe(status)
})

test('stops with advice when the install fails', () => {
  const { run } = createClone('process.exit(1)')
  expect(run()).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('npm config set registry') })
})
