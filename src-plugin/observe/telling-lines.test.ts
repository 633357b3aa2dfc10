import fc from 'fast-check'
import { expect, test } from 'vitest'
import { NO_SECRETS } from '#shared/redact/known-secrets'
import { whyItFailed } from './telling-lines'

const why = (stdout: string, stderr = '') => whyItFailed(stdout, stderr, NO_SECRETS)
const noise = ' ✓ src/other.test.ts > handles an error: fine\n'.repeat(2000)

test.each([
  [
    'vitest',
    `${noise}   × adds 3ms\n\u001b[41m FAIL \u001b[49m src/sum.test.ts > adds\n\u001b[31m\u001b[1mAssertionError\u001b[22m: expected 3 to be 4\n ❯ src/sum.test.ts:4:9\n Test Files  1 failed (1)\n      Tests  1 failed | 9 passed (10)\n   Duration  312ms`,
    '(node:1) DeprecationWarning: old',
    'AssertionError: expected 3 to be 4 · FAIL src/sum.test.ts > adds · Tests 1 failed | 9 passed (10)',
  ],
  [
    'pytest',
    '>       assert drift < 0.25\nE       assert 0.41 < 0.25\n\ntest_drift.py:9: AssertionError\n=== short test summary info ===\nFAILED test_drift.py::test_drift - assert 0.41 < 0.25\n====== 1 failed, 3 passed in 0.12s ======',
    '',
    'FAILED test_drift.py::test_drift - assert 0.41 < 0.25 · 1 failed, 3 passed in 0.12s',
  ],
  [
    'node --test',
    "not ok 1 - adds\n  ---\n  error: |-\n    Expected values to be strictly equal:\n    \n    2 !== 3\n    \n  code: 'ERR_ASSERTION'\n  ...",
    '',
    'error: Expected values to be strictly equal: 2 !== 3 · not ok 1 - adds',
  ],
  [
    'go test',
    '--- FAIL: TestSum (0.00s)\n    sum_test.go:8: got 3, want 4\nFAIL\nFAIL\texample.com/sum\t0.002s\nok  \texample.com/other\t0.1s\nFAIL',
    '',
    'sum_test.go:8: got 3, want 4 · --- FAIL: TestSum (0.00s)',
  ],
  [
    'cargo test',
    "test adds ... FAILED\n\n---- adds stdout ----\nthread 'adds' panicked at src/lib.rs:9:5:\nthe sum is off\nnote: run with `RUST_BACKTRACE=1`\n\ntest result: FAILED. 0 passed; 1 failed",
    '   Compiling sum v0.1.0\nerror: test failed, to rerun pass `--lib`',
    "the sum is off · thread 'adds' panicked at src/lib.rs:9:5: · test result: FAILED. 0 passed; 1 failed",
  ],
  [
    'cargo build',
    '',
    `warning: unused import\n --> src/old.rs:1:5\n${'   Compiling dep v1.0.0\n'.repeat(20)}error[E0308]: mismatched types\n --> src/main.rs:2:18\nerror: could not compile \`sum\``,
    'error[E0308]: mismatched types · --> src/main.rs:2:18',
  ],
  [
    'make',
    "cc -c main.c\nmain.c:3:5: error: 'x' undeclared\n    3 |     x = 1;",
    'make: *** [Makefile:2: main.o] Error 1',
    "main.c:3:5: error: 'x' undeclared · make: *** [Makefile:2: main.o] Error 1",
  ],
  [
    'make, with a recipe that explains itself',
    './check\n电池电量不足',
    'make: *** [Makefile:2: all] Error 1',
    './check 电池电量不足 make: *** [Makefile:2: all] Error 1',
  ],
  [
    'tsc',
    `src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.\n${'  and more\n'.repeat(5000)}Found 2 errors in 1 file.`,
    '',
    "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'. · Found 2 errors in 1 file.",
  ],
  ['an unknown program', 'starting\nbattery is flat', '', 'starting battery is flat'],
  ['an unknown program that uses stderr', 'starting', 'no route to host', 'no route to host'],
])('%s', (_name, stdout, stderr, told) => expect(why(stdout, stderr)).toBe(told))

test('a secret is masked even where only another line shows it to be one', () => {
  expect(why('password=\u001b[1mhunter2hunter2\nError: hunter2hunter2 was refused')).toBe('Error: *** was refused')
})

test('any output gives one short, plain line', () => {
  const piece = fc.oneof(
    fc.constantFrom('\n', 'Error: ', 'FAIL ', '\u001b[31m', '1 failed', 'x'.repeat(400)),
    fc.string(),
  )
  const output = fc.array(piece, { maxLength: 60 }).map((pieces) => pieces.join(''))
  const holds = (stdout: string, stderr: string) => /^[^\p{Cc}]{0,240}$/u.test(why(stdout, stderr) ?? '')
  fc.assert(fc.property(output, output, holds), { seed: 1, numRuns: 200 })
})
