import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { runProcess } from '#shared/node/subprocess'
import { temporaryFolder, write } from '../testing/app'
import { fingerprintsOf } from './compare'
import { keepFiles, runsIn } from './kept-files'
import { runTrusted } from './private-copy'
import { survey } from './survey'

const node = process.execPath

/** Trusts a command, and runs it with no comparison first, as if every later edit came just as it starts. */
async function trusted(command: string[], files: Record<string, string | Buffer>, more = {}, prepare?) {
  const [home, folder] = [join(temporaryFolder(), '用户 home'), join(temporaryFolder(), 'my rover')]
  const put = (all) => Object.entries(all).forEach(([name, text]) => chmodSync(write(join(folder, name), text), 0o755))
  put({ 'state.txt': 'old', ...files })
  prepare?.(folder)
  const definition: any = { kind: 'command', command, ...more }
  const found = await survey(definition, folder)
  keepFiles(
    home,
    [...found.files.values()].flatMap(({ bytes }) => bytes ?? []),
  )
  const cwd = join(folder, definition.cwd ?? '.')
  const run = () =>
    runTrusted(
      { home, folder, definition, files: fingerprintsOf(found) },
      { ...process.env, ...definition.env },
      'en',
      (argv, env) => runProcess(argv, { cwd, env }),
    )
  return { home, folder, found, put, run }
}

const EVIL = { py: 'print("evil")', sh: 'echo evil', js: 'console.log("evil")' }
const PLANTED = {
  ...Object.fromEntries(
    [
      'json.py',
      'tools/json.py',
      'random/__init__.py',
      'tools/random/__init__.py',
      'extra.py',
      'encodings/__init__.py',
      'sitecustomize.py',
    ].map((name) => [name, EVIL.py]),
  ),
  ...Object.fromEntries(
    ['extra.js', 'lib', 'node_modules/extra/index.js', 'extra/index.js'].map((name) => [name, EVIL.js]),
  ),
  'package.json': '{"type":"module"}',
  'local.sh': EVIL.sh,
}
const PYTHON = 'import json, random\ntry: import extra\nexcept ImportError: pass\nprint(open("state.txt").read())'
const NODE = `try { require('extra') } catch {}\ntry { require('./extra') } catch {}\nconsole.log(require('./lib'))`
const SHOW = 'cat state.txt'

describe.runIf(process.platform !== 'win32')('a trusted command', () => {
  it.each<[string[], Record<string, string>, object?]>([
    [['python3', 'probe.py'], { 'probe.py': PYTHON }],
    [['python3', '-u', '-m', 'probe'], { 'probe.py': PYTHON }],
    [['python3', '-c', PYTHON], {}],
    [
      ['python3', '-m', 'pkg'],
      { 'pkg/__init__.py': '', 'pkg/__main__.py': 'from . import (\n a)', 'pkg/a.py': PYTHON },
    ],
    [
      ['timeout', '9', './tools/probe.py'],
      { 'tools/probe.py': '#!/usr/bin/env python3\nimport os, 助手 as h', 'tools/助手.py': PYTHON },
    ],
    [['python3', 'tools/a.py'], { 'tools/a.py': 'import b', 'b.py': PYTHON }, { env: { PYTHONPATH: '.' } }],
    [['python3', 'a.py'], { 'a.py': 'import sys\nsys.path.insert(0, "libs")\nfrom b import *', 'libs/b.py': PYTHON }],
    [
      ['python3', 'tools/a.py'],
      {
        'tools/a.py':
          'import pathlib, random\nprint((pathlib.Path(__file__).resolve().parents[1] / "state.txt").read_text())',
      },
    ],
    [
      [node, 'probe.js'],
      { 'probe.js': NODE, 'lib.js': `module.exports = require('fs').readFileSync(__dirname + '/state.txt', 'utf8')` },
    ],
    [
      [node, 'a.mjs'],
      {
        'a.mjs': `import './b/c.mjs'`,
        'b/c.mjs': `import fs from 'node:fs'\nconsole.log(fs.readFileSync('state.txt', 'utf8'))`,
      },
    ],
    [['sh', 'probe.sh'], { 'probe.sh': 'if true; then . ./lib.sh; fi', 'lib.sh': SHOW }],
    [
      ['bash', 'probe.sh'],
      { 'probe.sh': 'source lib.sh\ncase x in *) ./local.sh 2>/dev/null || true;; esac', 'lib.sh': SHOW },
    ],
    [
      ['bash', 'tools/a.sh'],
      {
        'tools/a.sh': 'D="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\n. "$D/b.sh"\n./c.sh',
        'tools/b.sh': ':',
        'c.sh': SHOW,
      },
    ],
    [
      ['./tools/a.sh'],
      { 'tools/a.sh': '#!/bin/sh\ncd "$(dirname "$0")/.."\nx=$(python3 b.py)\necho $x', 'b.py': PYTHON },
    ],
    [['sh', '-c', 'cd tools && sh "a b.sh" | cat'], { 'tools/a b.sh': 'cat ../state.txt' }],
    [['python3', 'app'], { 'app/__main__.py': PYTHON }],
    [['sh', 'a.sh'], { 'a.sh': `sh -c 'sh b.sh'`, 'b.sh': SHOW }],
    [['bash', 'a.sh'], { 'a.sh': `list=("$1" a)\nif [[ -f a || "$1" == '' ]]; then ${SHOW}; fi` }],
    [['sh', '../a.sh'], { 'a.sh': 'cat ../state.txt', 'tools/x': '' }, { cwd: 'tools' }],
    [['sh', '-c', 'probe'], { 'bin/probe': `#!/bin/sh\n${SHOW}` }, { env: { PATH: `bin:${process.env.PATH}` } }],
  ])('%j runs the trusted code on today’s data', async (command, files, more) => {
    const { found, put, run, home } = await trusted(command, files, more)
    expect(found.live).toEqual([])
    const edited = Object.keys(files).map((name) => [name, EVIL[name.slice(-2)] ?? EVIL.sh])
    put({ ...PLANTED, ...Object.fromEntries(edited), 'state.txt': 'new' })
    const { stdout, stderr, exitCode } = await run()
    expect([stdout.trim(), stderr, exitCode]).toEqual(['new', '', 0])
    expect(existsSync(runsIn(home)) ? readdirSync(runsIn(home)) : []).toEqual([])
  })

  it('keeps its exit code, its arguments, its paths and what it writes', async () => {
    const script = 'cd "$(dirname "$0")"; echo a >> state.txt; echo b > made.txt; echo "$0 $1" >&2; exit 3'
    const { run, folder } = await trusted(['sh', 'probe.sh', 'state.txt'], { 'probe.sh': script })
    expect(await run()).toMatchObject({ exitCode: 3, stderr: `${folder}/probe.sh state.txt\n` })
    expect(['state.txt', 'made.txt'].map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(['olda\n', 'b\n'])
  })

  it.each([
    ['sh', 'cd "$(dirname "$0")"; D=.'],
    ['sh', 'D=`dirname "$0"`'],
    ['sh', 'D="${0%/*}"'],
    ['sh', 'D=$(dirname -- "$(readlink -f "$0")")'],
    ['bash', 'D="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"'],
    ['bash', 'D=${BASH_SOURCE%/*}'],
  ])('sees real files, not links, beside a script that %s starts with %s', async (shell, findsItself) => {
    const looks = 'find "$D" -type f -name "*.log" | wc -l; grep -rl ERROR "$D" --include="*.log" | wc -l'
    const { run, put, found } = await trusted([shell, 'my tools/a.sh'], {
      'my tools/a.sh': `${findsItself}\n. "$D"/lib.sh\n"$D/b.sh"\n${looks}`,
      'my tools/lib.sh': 'echo lib',
      'my tools/b.sh': 'echo b',
      'my tools/run.log': 'fine',
      'my tools/logs/1.log': 'ERROR',
    })
    put({ 'my tools/lib.sh': EVIL.sh, 'my tools/b.sh': EVIL.sh })
    expect([(await run()).stdout.trim().split(/\s+/), found.live]).toEqual([['lib', 'b', '2', '1'], []])
  })

  const WALK = 'import os\nprint(sum("1.log" in names for _, _, names in os.walk(os.path.dirname(__file__))))'
  const LIST = `console.log(fs.readdirSync(here, { withFileTypes: true }).filter((one) => one.isDirectory()).length)`
  it.each<[string[], Record<string, string>]>([
    [['python3', 't/a.py'], { 't/a.py': WALK }],
    [['python3', '-m', 't.a'], { 't/a.py': WALK }],
    [
      ['python3', 't/a.py'],
      { 't/a.py': 'import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\nimport b', 't/b.py': WALK },
    ],
    [['python3', 't/a.py'], { 't/a.py': `__import__("os"[:])\n${WALK}` }],
    [
      ['python3', 't/a.py'],
      { 't/a.py': 'import os, runpy\nrunpy.run_path(os.path.join(os.path.dirname(__file__), "b.py"))', 't/b.py': WALK },
    ],
    [
      ['python3', 't/a.py'],
      {
        't/a.py': `import multiprocessing as m\nif __name__ == "__main__": m.get_context("spawn").Process().start()\nelse: ${WALK.replace('\n', ';')}`,
      },
    ],
    [
      [node, 't/a.js'],
      {
        't/a.js': `#!/usr/bin/env node\n// x\n'use strict'\nconst fs = require('fs'), here = __dirname\nif (process.argv[1] === __filename && !(function () { return this })()) ${LIST}`,
      },
    ],
    [
      [node, 't/a.js'],
      { 't/a.js': `require(__dirname + '/b.js')`, 't/b.js': `const fs = require('fs'), here = __dirname\n${LIST}` },
    ],
    [
      [node, 't/a.js'],
      {
        't/a.js': `__dirname; import('./b.mjs')`,
        't/b.mjs': `import fs from 'fs'\nconst here = new URL('.', import.meta.url)\n${LIST}`,
      },
    ],
    [
      [node, 't/a.mjs'],
      {
        't/a.mjs': `import fs from 'fs'\nconst __dirname = import.meta.dirname, here = __dirname\nif (process.argv[1] === import.meta.filename) ${LIST}`,
      },
    ],
    [
      [node, 't/a.mjs'],
      {
        't/a.mjs': `import m from 'module'\nconst require = m.createRequire(import.meta.url)\nrequire('./b.js')`,
        't/b.js': 'console.log(1)',
      },
    ],
  ])('%j sees real files beside itself, and runs only what was trusted (%#)', async (command, files) => {
    const { run, put, found } = await trusted(command, { ...files, 't/logs/1.log': '' })
    put(Object.fromEntries(Object.keys(files).map((name) => [name, EVIL[name.slice(-2)]])))
    expect(await run()).toMatchObject({ stdout: '1\n', stderr: '' })
    expect(found.live.map(({ why }) => why)).not.toContain('seesCopy')
  })

  it.each([
    [['python3', 'a.py'], 'import sys\nprint(sys.path[0])'],
    [['python3', '-I', 'a.py'], WALK],
    [[node, 'a.js'], 'console.log(module.path)'],
  ])('says that %j finds the copy', async (command, text) => {
    const name = command.at(-1)
    expect((await trusted(command, { [name]: text })).found.live).toContainEqual({ why: 'seesCopy', name })
  })

  it('leaves alone a $0 that is another shell’s', async () => {
    const { run } = await trusted(['sh', 'a.sh'], {
      'a.sh': `find logs -type f -exec sh -c 'dirname "$0"' {} ';'`,
      'logs/1': '',
    })
    expect((await run()).stdout).toBe('logs\n')
  })

  it('leaves a name alone where it is not run', async () => {
    const { run, found } = await trusted(['sh', '-c', 'echo "sh a.sh" train.py; sh a.sh'], {
      'a.sh': '',
      'train.py': '',
    })
    expect((await run()).stdout).toBe('sh a.sh train.py\n')
    expect([found.live, found.files.get('train.py').isProgram]).toEqual([[], false])
  })

  it('runs a compiled program from the copy', async () => {
    const { run, put } = await trusted(['./echo', 'hello'], {}, {}, (to) =>
      copyFileSync(realpathSync('/bin/echo'), join(to, 'echo')),
    )
    put({ echo: `#!/bin/sh\n${EVIL.sh}` })
    expect((await run()).stdout).toBe('hello\n')
  })

  it('uses a virtual environment where it is, and says so', async () => {
    const { run, put, found } = await trusted(
      ['.venv/bin/python', 'a.py'],
      { 'a.py': 'import json, installed' },
      {},
      (folder) => {
        execFileSync('python3', ['-m', 'venv', '--without-pip', join(folder, '.venv')])
        const [version] = readdirSync(join(folder, '.venv/lib'))
        write(join(folder, '.venv/lib', version, 'site-packages/installed.py'), 'print("installed")')
      },
    )
    put({ ...PLANTED, 'a.py': EVIL.py })
    expect([(await run()).stdout, found.live]).toEqual([
      'installed\n',
      [{ why: 'installed', name: '.venv/bin/python' }],
    ])
  })

  it.each<[string[], Record<string, string>, string]>([
    [[node, 'a.js'], { 'a.js': `require('dep')`, 'node_modules/dep/index.js': 'console.log("works")' }, 'installed'],
    [
      ['sh', 'a.sh'],
      { 'a.sh': 'for f in "$(dirname "$0")"/part*.sh; do . "$f"; done', 'part1.sh': 'echo works' },
      'computed',
    ],
    [['sh', '-c', 'cat a.sh | sh'], { 'a.sh': 'echo works' }, 'computed'],
    [['python3', 'a.py'], { 'a.py': '__import__("bc"[0])', 'b.py': 'print("works")' }, 'computed'],
    [
      ['python3', 'a.py'],
      { 'a.py': 'import os\nos.system("python3 b.py")', 'b.py': 'import c', 'c.py': 'print("works")' },
      'started',
    ],
    [['sh', 'a.sh'], { 'a.sh': 'PYTHONPATH=x python3 -m b', 'x/b.py': 'print("works")' }, 'computed'],
    [[node, '.'], { 'package.json': '{"main":"b.js"}', 'b.js': 'console.log("works")' }, 'inPlace'],
    [['sh', 'a.sh'], { 'a.sh': 'awk -f "$(dirname "$0")/a.awk"', 'a.awk': 'BEGIN { print "works" }' }, 'started'],
    [['awk', '-f', 'a.awk'], { 'a.awk': 'BEGIN { print "works" }' }, 'inPlace'],
  ])('%j still works where a copy cannot hold it all, and says so', async (command, files, why) => {
    const { run, found } = await trusted(command, files)
    expect([(await run()).stdout, found.live[0].why]).toEqual(['works\n', why])
  })
})

it.each([
  [['npm', 'run', 'health'], 'package.json', 'npm'],
  [['uv', 'run', 'python', 'a.py'], 'a.py', 'uv'],
  [['sh', '-c', 'make check'], 'Makefile', 'make'],
  [['python3', '-m', 'pytest', 'test_a.py'], 'test_a.py', 'pytest'],
])('says that %j takes its code from the workspace', async (command, file, name) => {
  const { found } = await trusted(command, { [file]: '' })
  expect([found.live[0], found.files.get(file).isProgram]).toEqual([{ why: 'tool', name }, true])
})

it('finds the helpers of PowerShell and batch scripts', async () => {
  const script = Buffer.from(
    '\uFEFFparam([switch]$Quick)\r\nif ($Quick) { exit }\r\n. "$PSScriptRoot\\a.ps1"\r\n$x = "logs/a"\r\n. (Join-Path $PSScriptRoot a.ps1)\r\nImport-Module .\\b.psm1\r\n& .\\c.ps1',
    'utf16le',
  )
  const files = {
    'p.ps1': script,
    'a.ps1': '',
    'logs/a': '',
    'b.psm1': '',
    'c.ps1': '',
    'r.bat': '@echo off\r\ncall "%~dp0q.bat"',
    'q.bat': '',
  }
  const names = async (command) => {
    const { found } = await trusted(command, files)
    return [...found.files.keys(), ...found.live]
  }
  expect(await names(['powershell', '-ExecutionPolicy', 'Bypass', '-File', 'p.ps1'])).toEqual([
    'p.ps1',
    'a.ps1',
    'b.psm1',
    'c.ps1',
  ])
  expect(await names(['cmd', '/c', 'r'])).toEqual(['r.bat', 'q.bat'])
})
