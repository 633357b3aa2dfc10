import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { endGroup } from './process-groups'

test.runIf(process.platform === 'linux')("a group is ended only if it is that session's", async () => {
  const child = spawn('sleep', ['60'], { detached: true, env: { ...process.env, DSH_SESSION_ID: 'ab' } })
  onTestFinished(() => void child.kill())
  await once(child, 'spawn')
  const exited = once(child, 'exit')
  expect([await endGroup('a', child.pid), await endGroup('ab', child.pid)]).toEqual([false, true])
  expect(await exited).toEqual([null, 'SIGTERM'])
})
