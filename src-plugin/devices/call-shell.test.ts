import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setImmediate as turn } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { findShell } from './call-shell'
import { mayHandOver, mayLinger } from './hand-over'

const callOf = (command) => ({ arguments: { command } })

test('of two calls with one command, each finds its own shell, with or without a preamble', async () => {
  async function run(preamble, turns) {
    const seen = []
    async function body() {
      for (let count = 0; count < turns; count++) await turn()
      const child = spawn(process.execPath, ['-e', `${preamble}void 0`])
      await once(child, 'close')
      return child.pid
    }
    const pid = await findShell(callOf('void 0'), body, (shell) => seen.push(shell()))
    expect(seen).toMatchObject([{ pid }, { pid, hasEnded: true }])
  }
  await Promise.all([run('', 3), run('1; ', 1)])
})

test.each([
  ['nohup ./sweep.sh &', [], false],
  ['Start-Process armctl move', [], false],
  ['armctl start --key ~/.ssh/id', [], false],
  ["ssh robot 'nohup ./sweep.sh &'", [], true],
  ['tmux new -d ./sweep.sh', [], true],
  ['echo ./sweep.sh | at now', [], true],
  ['cmd /c start /b sweep.bat', [], true],
  ['./far.sh', ['/usr/bin/ssh robot armctl move'], true],
])('whether %s may start something out of sight', (command, scripts, expected) =>
  expect(mayHandOver(callOf(command), scripts)).toBe(expected),
)

test.each([
  ['ssh -F config robot armctl move 3 2>&1 && echo done &> log', false],
  ['docker exec ros armctl move 3', false],
  ["ssh robot './sweep.sh > log &'", true],
  ['ssh -f robot ./sweep.sh', true],
  ['docker exec -itd ros ./sweep.sh', true],
  ['tmux send-keys ./sweep.sh Enter', true],
])('whether %s may leave something running', (command, expected) =>
  expect(mayLinger(callOf(command), [])).toBe(expected),
)
