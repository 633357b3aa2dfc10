import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { endsInAnswer } from './shell-exit'

const isAnswer = (command: string, { tool = 'bash', ...exit }: any = {}) =>
  endsInAnswer({ name: tool, arguments: { command } } as any, { exitCode: 1, stderr: '', output: '', ...exit })

test.each<[string, object?]>([
  ['python3 t.py; git diff --exit-code'],
  ['python3 t.py || grep x log'],
  ['python3 t.py 2>&1 | grep x'],
  ['python3 t.py && echo built && grep x log', { output: 'log\nbuilt\n' }],
  ['cd src && export A=1 && ls && grep x y 2>/dev/null'],
  ['source /opt/ros/humble/setup.bash && ros2 topic list | grep scan'],
  ['git status && git diff --quiet'],
  ['grep a f && grep b f'],
  ['[ -f x ] && cat x'],
  ['[[ -f a && -f b ]]'],
  ['which foo && echo found'],
  ['line=$(grep x y)'],
  ['make; for f in *.c; do make $f; grep x $f; done'],
  ["make; ssh robot 'make; grep x log'"],
  ['set -e; cd src; grep x y'],
  ['source .venv/bin/activate 2>/dev/null; grep x y'],
  ['exec 2>&1; exec grep x y'],
  ['make; echo "exit=$?"; test -f out'],
  ['compgen -c foo'],
  ['which foo'],
  ['which foo bar', { exitCode: 2, stderr: 'which: no foo in (/bin)\nwhich: no bar in (/bin)' }],
  ['command -v foo'],
  ['command -v sudo >/dev/null 2>&1'],
  ['ssh robot command -v ros2', { exitCode: 127 }],
  ['type foo', { stderr: 'bash: line 1: type: foo: not found' }],
  ['sudo pgrep -af train.py'],
  ['pidof nginx'],
  ['lsof -i :8080'],
  ['ps -p 12'],
  ['kill -0 12', { stderr: 'bash: kill: (12) - No such process' }],
  ['getent hosts robot', { exitCode: 2 }],
  ['systemctl --user is-active arm', { exitCode: 3 }],
  ['git config user.name'],
  ['python3 -m pip show numpy', { stderr: 'WARNING: Package(s) not found: numpy' }],
  ['find . -name "*.c" | xargs grep x', { exitCode: 123 }],
  ['where.exe foo', { tool: 'pwsh', stderr: 'INFO: Could not find files for the given pattern(s).' }],
  ['Get-Command foo -ErrorAction SilentlyContinue', { tool: 'pwsh' }],
  ['Get-Process foo', { tool: 'pwsh', stderr: 'Get-Process: Cannot find a process with the name "foo".' }],
])('%j gave an answer', (command, exit) => expect(isAnswer(command, exit)).toBe(true))

test.each<[string, object?]>([
  ['python3 t.py && git diff --stat'],
  ['python3 t.py &&\n  cat log | grep x'],
  ['python3 t.py && echo built && grep x log', { output: 'not built\n' }],
  ['python3 t.py && grep x $(ls)'],
  ['out=$(python3 t.py) && grep x y'],
  ['python3 t.py && (cd a; grep x y)'],
  ['python3 t.py && { echo; grep x y; }'],
  ["python3 t.py && ssh robot 'cd a; grep x y'"],
  ["ssh robot 'python3 t.py && grep x y'"],
  ['python3 t.py || exit 1; grep x y'],
  ['set -euo pipefail\npython3 t.py\ngrep x y'],
  ["bash -ec 'python3 t.py; grep x y'"],
  ['set -o pipefail; python3 t.py | grep x'],
  ['if [ -f a ]; then python3 t.py; else grep x y; fi'],
  ['case $a in b) python3 t.py;; *) grep x y;; esac'],
  ['if ($a) { python t.py } else { rg x }', { tool: 'pwsh' }],
  ['cd gone 2>/dev/null && grep x y'],
  ['(cd gone && grep x y) 2>/dev/null'],
  ['cd gone && grep x y', { output: 'bash: cd: gone: No such file or directory' }],
  ['cd gone && grep x y', { output: undefined }],
  ['source ./verify.sh && grep x y'],
  ['which foo && foo --check'],
  ['source ./verify.sh; grep x y'],
  ['exec python3 t.py; grep x y'],
  ["trap 'exit 1' ERR; python3 t.py; grep x y"],
  ['python3 t.py; test $? -eq 0'],
  ['python3 t.py; rc=$?; rm -f lock; [[ $rc -eq 0 ]]'],
  ['python3 t.py | tail; [ "${PIPESTATUS[0]}" = 0 ]'],
  ['command foo'],
  ['cat x'],
  ['which foo', { exitCode: 127, stderr: 'bash: which: command not found' }],
  ['pgrep -Z x', { exitCode: 2 }],
  ['kill -0 1', { stderr: 'bash: kill: (1) - Operation not permitted' }],
  ['kill 12', { stderr: 'bash: kill: (12) - No such process' }],
  ['systemctl start arm'],
  ['pip install x', { stderr: 'ERROR: Could not find a version' }],
])('%j may have failed', (command, exit) => expect(isAnswer(command, exit)).toBe(false))

test.runIf(process.platform === 'linux')('no failure passes for an answer, in any script that bash runs', () => {
  const { list } = fc.letrec<{ list: string; command: string }>((tie) => ({
    list: fc
      .array(fc.tuple(fc.constantFrom(' && ', ' && ', ' || ', '; ', ' | '), tie('command')), {
        minLength: 1,
        maxLength: 3,
      })
      .map((parts) => parts.flat().slice(1).join('')),
    command: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom('broken', 'working', 'grep', 'grep', 'true'),
      fc.constantFrom('broken', 'grep'),
      fc
        .tuple(
          fc.constantFrom('( @ )', '{ @; }', 'for i in 1; do @; done', 'if working; then @; else @; fi', 'v=$( @ )'),
          tie('list'),
          tie('list'),
        )
        .map(([form, first, second]) => form.replace('@', () => first).replace('@', () => second)),
    ),
  }))
  const script = fc.tuple(fc.constantFrom('', '', 'set -e; ', 'set -o pipefail; '), list).map((parts) => parts.join(''))
  const answers = fc.sample(script, { seed: 1, numRuns: 1500 }).filter((text) => isAnswer(text))
  // Here a failure has a code of its own, so the shell shows where each code came from.
  const programs = 'broken() { return 7; }; working() { return 0; }; grep() { return 1; }'
  const input = [programs, ...answers.map((text) => `( ${text} ); echo $?`)].join('\n')
  const codes = execFileSync('bash', { input, encoding: 'utf8' }).trim().split('\n')
  expect(codes).toHaveLength(answers.length)
  expect(answers.length).toBeGreaterThan(100)
  expect(answers.filter((_text, index) => codes[index] === '7')).toEqual([])
})
