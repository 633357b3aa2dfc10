import { join, resolve } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { nodeImports, pythonImports } from './imports'
import { BESIDE, launchesIn } from './launches'
import { redirectScript } from './redirect'
import { relocateScript } from './relocate'

const FOLDER = resolve('/rover')
const RUNS = { seed: 1, numRuns: 300 }

/** A line that names a helper, in one of these forms, somewhere among lines that name none. */
const scriptWith = (forms: string[], others: string[], endings = ['\n', '\r\n']) => {
  const noise = fc.array(fc.constantFrom(...others), { maxLength: 4 })
  const name = fc.stringMatching(/^h[a-z0-9_]{1,8}$/)
  return fc
    .tuple(noise, fc.constantFrom(...forms), noise, name, fc.constantFrom(...endings))
    .map(([before, form, after, helper, ending]) => {
      const text = [...before, form.replace('NAME', helper), ...after].join('\n').replaceAll('\n', ending)
      return { text, helper }
    })
}

it('finds a Python import however it is written', () => {
  const forms = [
    'import NAME',
    'import os, NAME as other  # why',
    'from NAME import (\n    a,  # first\n    b,\n)',
    'from . import (\n    a,\n    NAME as b,\n)',
    'from .NAME import *',
    'import os, \\\n    NAME',
    'x = 1; import NAME',
    'try: import NAME\nexcept ImportError: pass',
    'def late():\n\timport NAME',
    'importlib.import_module("NAME")',
  ]
  const holds = fc.property(
    scriptWith(forms, ['', '# 注释', 'import sys', 'x = (1,\n 2)', 'print("a; b")']),
    (made) => {
      const { modules, computed } = pythonImports(made.text, FOLDER, [FOLDER])
      expect([modules.includes(join(FOLDER, `${made.helper}.py`)), computed]).toEqual([true, false])
    },
  )
  fc.assert(holds, RUNS)
})

it('finds a Node import however it is written', () => {
  const forms = [
    'import "./NAME.js"',
    "import {\n  a,\n  b,\n} from './NAME.js'",
    "export * from './NAME.js'",
    'const a = await import(`./NAME.js`)',
    "const a = require('./NAME')",
    "require(\n  './NAME'\n)",
    "require(path.join(__dirname, 'NAME'))",
  ]
  const holds = fc.property(scriptWith(forms, ['', "// it's", "import fs from 'fs'", 'let a = `${1}`']), (made) => {
    const { modules, packages, computed } = nodeImports(made.text, FOLDER, FOLDER)
    expect([modules.includes(join(FOLDER, `${made.helper}.js`)), packages, computed]).toEqual([true, [], false])
  })
  fc.assert(holds, RUNS)
})

it('points the word that starts a shell helper at the copy, and leaves the other lines', () => {
  const forms = [
    './NAME.sh',
    '. ./NAME.sh',
    'if true; then source "NAME.sh"; fi',
    'x=$(bash NAME.sh --quick 2>&1)',
    'true && timeout 5 ./NAME.sh | tail -1',
    'sh -e \\\n  NAME.sh',
    '. "$(dirname "$0")/NAME.sh"',
    'here=$(dirname "$0")\n"$here"/NAME.sh',
    '"${0%/*}/NAME.sh" a b',
  ]
  const others = ['', "# it's ./a.sh", 'pgrep -f a.sh', 'echo "sh a.sh"', 'cat <<E\n./a.sh\nE']
  const holds = fc.property(scriptWith(forms, others, ['\n']), ({ text, helper }) => {
    const path = `${helper}.sh`
    const redirects = launchesIn(text, 'bash', FOLDER, join(FOLDER, 'check.sh'))!.flatMap((launch) =>
      launch.code
        .filter(({ value = '' }) => resolve(FOLDER, value.replace(BESIDE, '')) === join(FOLDER, path))
        .map((code) => ({ launch, code, path })),
    )
    const [before, after] = [text, redirectScript(text, redirects)].map((script) => script.split('\n'))
    expect(after.filter((line, at) => line !== before[at])).toEqual([expect.stringContaining(`"$BELFRY_COPY/${path}"`)])
  })
  fc.assert(holds, RUNS)
})

it('reads any text without throwing, and relocates none that does not name itself', () => {
  const parts =
    `import from require ( ) " ' \` $ $( \${ } \\ . / * ; | << E sh python3 -c cd dirname a.sh 中 %~dp0`.split(' ')
  const texts = fc.string({ unit: fc.constantFrom(...parts, ' ', '\n'), maxLength: 40, size: 'max' })
  const holds = fc.property(texts, fc.constantFrom('bash', 'pwsh', 'cmd'), (text, shell) => {
    pythonImports(text, FOLDER, [FOLDER])
    nodeImports(text, FOLDER, FOLDER)
    for (const launch of launchesIn(text, shell, FOLDER, join(FOLDER, 'check')) ?? []) {
      for (const code of launch.code) redirectScript(text, [{ launch, code, path: 'a.sh' }])
    }
    expect(relocateScript(text, { shell: 'bash', original: FOLDER, index: 0 })).toEqual({ text, env: {} })
  })
  fc.assert(holds, RUNS)
})
