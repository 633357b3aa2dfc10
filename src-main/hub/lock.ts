import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { messageOf } from '#shared/errors'
import type { Dispose } from '#shared/signal'

export class HubRunningError extends Error {}

/**
 * Takes the one-hub-per-home lock. SQLite's is the operating system's file lock on every platform, so it ends with
 * the process however that dies, and there is never a stale one to judge.
 */
export function lockHome(home: string): Dispose {
  const path = join(home, 'hub.lock')
  // SQLite's error names no cause, and on Windows only trying shows that a folder cannot be written.
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 })
  const file = new DatabaseSync(path)
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  } catch (error) {
    file.close()
    throw /locked|busy/i.test(messageOf(error)) ? new HubRunningError() : error
  }
  return () => file.close()
}
