import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { lazyUserEnvironment } from './user-environment'

it.runIf(process.platform !== 'win32')('asks again later when the shell gave no answer', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-shell-'))
  const shell = join(folder, 'shell')
  const now = vi.spyOn(performance, 'now').mockReturnValue(0)
  onTestFinished(() => {
    now.mockRestore()
    vi.unstubAllEnvs()
    rmSync(folder, { recursive: true })
  })
  for (const [name, value] of Object.entries({ TERM: '', SHELL: shell, ALL_PROXY: '' })) vi.stubEnv(name, value)
  const environment = lazyUserEnvironment()
  const proxy = async () => (await environment()).ALL_PROXY

  expect(await proxy()).toBe('')
  writeFileSync(shell, '#!/bin/sh\nALL_PROXY=socks5://p:1 exec /bin/sh -c "$2"\n', { mode: 0o755 })
  now.mockReturnValue(60_000)
  expect(await proxy(), 'nobody waits for it').toBe('')
  await expect.poll(proxy, { timeout: 10_000 }).toBe('socks5://p:1')
})
