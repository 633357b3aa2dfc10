import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Belfry } from '../support/belfry'
import type { ToolCall } from '../support/model'
import { expect as baseExpect } from '../support/test'

/** Many of these waits include the boot of a DSH. */
export const expect = baseExpect.configure({ timeout: 90_000 })

/** For what is cheap to read. Playwright's own intervals soon grow to a second. */
export const poll = <T>(read: () => T | Promise<T>) => expect.poll(read, { intervals: [25] })

export const LINUX = { tag: '@linux' }
export const CODE_MODE = { env: { DSH_TOOLS_MODE: 'code' } }

export const runCode = (code: string): ToolCall => ({ tool: 'run_code', args: { code, description: 'Run a program' } })

/** One code-mode call that reads `a.txt` this many times. */
export const reads = (count: number) =>
  runCode(`for (let i = 0; i < ${count}; i++) await tools.read({ file_path: 'a.txt' })`)

export const sessionsOf = (belfry: Belfry) => belfry.api<any[]>('activity.sessions', {}, 'link')

export const sessionOf = async (belfry: Belfry, id: string) =>
  (await sessionsOf(belfry)).find((session) => session.id === id)

export const spoolsOf = (belfry: Belfry) =>
  readdirSync(join(belfry.home, 'spool')).map((name) => join(belfry.home, 'spool', name))

/** A live spool may be empty, end in half a line, or have just been deleted by the app. */
function wholeLinesOf(file: string): string[] {
  try {
    const lines = readFileSync(file, 'utf8').split('\n')
    return lines.at(-1)!.endsWith(']}') ? lines : lines.slice(0, -1)
  } catch (error: any) {
    if (error.code === 'ENOENT') return []
    throw error
  }
}

/** Every event in the spools, as the plugin wrote and sent it. */
export const spooledEvents = (belfry: Belfry): any[] =>
  spoolsOf(belfry)
    .flatMap(wholeLinesOf)
    .flatMap((line) => JSON.parse(line).events ?? [])

export async function expectOutcomes(belfry: Belfry, outcomes: object) {
  const expected = { ok: 0, failed: 0, blocked: 0, cancelled: 0, timedOut: 0, ...outcomes }
  await poll(async () => (await belfry.api('activity.totals', {}, 'link')).outcomes).toEqual(expected)
  expect((await belfry.status()).activity.outcomes).toEqual(expected)
}

/** The counts once every DSH has ended and nothing more can arrive. */
export async function expectFinalOutcomes(belfry: Belfry, outcomes: object) {
  await poll(() => spoolsOf(belfry)).toEqual([])
  await expectOutcomes(belfry, outcomes)
}

/** The patch that loads `meddler.mjs` beside Belfry. */
export const meddler = (config: object) => [
  { insert: [{ id: 'meddler', name: new URL('meddler.mjs', import.meta.url).href, config }] },
]
