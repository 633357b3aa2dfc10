import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { homePaths, remove } from '#shared/node/paths'
import { testContext } from '../../kernel/testing/context'
import { startChecks } from '../index'

export function temporaryFolder(): string {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'belfry-checks-')))
  onTestFinished(() => remove(folder))
  return folder
}

export function write(file: string, content: unknown): string {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(
    file,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
  )
  return file
}

export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 20 })

/** The checks of a running app, with no hub around them. */
export function startApp(content?: unknown, home = temporaryFolder()) {
  const paths = homePaths(home)
  if (content !== undefined) write(paths.checks, content)
  const context = testContext(home)
  const { settings, clock, log } = context
  const checks = startChecks(context)
  const events: string[] = []
  checks.onResult((view) => events.push(`result ${view.id} ${view.state}`))
  checks.onChange((view) => events.push(`change ${view.id} ${view.cause ?? view.state}`))
  checks.onRemoved((key) => events.push(`removed ${key}`))
  async function close() {
    settings.close()
    await checks.close()
  }
  onTestFinished(close)
  return {
    paths,
    checks,
    events,
    close,
    log,
    wake: clock.wake,
    states: () =>
      Object.fromEntries(checks.list().map((view) => [view.key.replace(/@.*/, '@'), view.cause ?? view.state])),
    call: async (name: string, params = {}, access = 'user'): Promise<any> =>
      (checks.handlers as any)[name](params, { access, signal: new AbortController().signal }),
  }
}
